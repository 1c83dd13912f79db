"""Generates fights and heroes that show whether each shipped feature takes effect."""
