"""Read-only views of a live fight, filtered for one participant."""
