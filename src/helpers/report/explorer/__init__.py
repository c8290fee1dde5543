"""The explorer: one page for events and trends, as a file, in a notebook and live. Its front end is in `web/`."""
