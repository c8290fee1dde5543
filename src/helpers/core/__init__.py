"""What every stage uses: index arithmetic, compiled loops, threads and dask, errors, and spans of time."""
