"""What one detection takes over from an earlier one: numbers, titles and edits."""
