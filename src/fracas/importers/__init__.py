"""Imports creatures from other tools and spreadsheets as sheets, and exports sheets."""
