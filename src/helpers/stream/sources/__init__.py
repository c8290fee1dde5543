"""Where posts come from: files that are replayed, and live sources that are followed."""
