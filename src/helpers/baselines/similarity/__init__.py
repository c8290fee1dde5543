"""Measures of similarity between two posts, a file each. `catalogue` lists them."""
