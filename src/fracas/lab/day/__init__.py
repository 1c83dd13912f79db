"""Simulation of an adventuring day: several encounters, with rests between them."""
