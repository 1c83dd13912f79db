"""Tuning and comparison: simulations of several variants of an encounter."""
