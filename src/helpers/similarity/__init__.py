"""KIES: its terms, its compiled join, and its explanation."""
