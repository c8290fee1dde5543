"""Detection on a live stream (Peng et al., §4). `StreamDetector` is the way in.

sources -> the store, where the clock places posts in slices -> the engine (copies, the method's step on the live
state, the heartbeat) -> the store -> sinks | export | search | watch.
"""
