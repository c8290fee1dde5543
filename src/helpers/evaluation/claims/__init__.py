"""The claims of both papers, and the rules that judge them."""
