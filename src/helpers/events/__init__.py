"""From similarity to events and stories."""
