"""The default's rule for stories: its corpora, its fitting, and its scores."""
