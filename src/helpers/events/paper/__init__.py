"""The method of Peng et al.: KIES and H-DBSCAN."""
