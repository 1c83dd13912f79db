"""Reads actors of the dnd5e system for Foundry VTT."""
