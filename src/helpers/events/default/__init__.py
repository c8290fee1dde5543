"""The default method: weighted KIES, average linkage, and the fitting of its settings."""
