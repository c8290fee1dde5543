"""Detection on a live stream (Peng et al., §4).

files | pipe | kafka -> `Stream` -> intake -> slices (copies, retrieval, provisional, groups) and pulse -> the store
-> export | search | opensearch. `StreamDetector` is the way in.
"""
