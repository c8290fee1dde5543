"""Evidence about a result: judged pairs, stability, and a paragraph on the method."""

LEVELS = ("event", "story")
PAIRS, LEAST_PAIRS = 200, 20  # on a sheet that validates
STABILITY = "stability"  # the column that a result's events gain on request
