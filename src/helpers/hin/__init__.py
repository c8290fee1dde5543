"""The event-based heterogeneous information network (Peng et al., §2)."""
