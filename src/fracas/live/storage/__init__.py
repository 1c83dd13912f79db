"""The save file and its records."""
