"""Reads and validates encounter files, and builds fights from them."""
