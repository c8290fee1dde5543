"""The SQLite file that holds all of a stream. All of the stream's SQL stands in this package."""
