"""Nimble's classes, spells and gear, as data, and the rules that derive a hero from them."""
