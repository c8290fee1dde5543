"""Evidence about a result: judged pairs, stability, and a paragraph on the method."""
