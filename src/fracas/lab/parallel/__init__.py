"""Job scheduling on local processes or a Dask cluster."""
