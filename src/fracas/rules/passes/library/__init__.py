"""The spell library of `passes`."""
