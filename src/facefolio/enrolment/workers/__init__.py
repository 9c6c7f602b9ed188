"""Where the heavy work runs: in this process, in worker processes, or on a Dask cluster."""
