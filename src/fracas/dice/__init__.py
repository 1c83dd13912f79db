"""Dice notation: parsing, rolling and exact probability distributions."""
