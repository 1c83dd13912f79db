"""Play-by-post updates, which contain only public information."""
