"""Where results go while a stream runs: alerts, and a search server."""
