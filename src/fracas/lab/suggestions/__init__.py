"""Suggested plays for a live fight, and its turning points, from rollouts by bots."""
