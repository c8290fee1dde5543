"""The leading events, judged as a timeline."""
