"""The home page and the encounter builder."""
