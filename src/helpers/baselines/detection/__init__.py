"""Methods that group posts into events and stories, a file each. `catalogue` lists them."""
