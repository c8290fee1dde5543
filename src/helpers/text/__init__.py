"""Text: tokens, keywords, names and vectors."""
