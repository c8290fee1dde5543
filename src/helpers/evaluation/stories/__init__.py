"""The default's rule for stories: the corpora that it is fitted to and scored on, and the making of the shipped model."""
