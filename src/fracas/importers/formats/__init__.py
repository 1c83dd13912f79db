"""One reader for each external file format."""
