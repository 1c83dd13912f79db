"""Fetches monsters from the supported online services, on the user's request."""
