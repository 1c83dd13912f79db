"""Reads 5e stat blocks pasted as plain text or Markdown."""
