"""Bots that select actions and answer questions."""
