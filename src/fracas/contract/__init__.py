"""The interfaces that a game implements: `Game`, and its display, forecast and import hooks."""
