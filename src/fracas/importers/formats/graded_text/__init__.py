"""Parses printed stat blocks with a level and an armor grade, copied from a book or Nexus."""
