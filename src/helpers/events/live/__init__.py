"""What a method needs to work on a stream, all in memory: the live instances, their groups, and retrieval."""
