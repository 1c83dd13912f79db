"""Parsing that the readers of all 5e formats share."""
