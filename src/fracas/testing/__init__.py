"""Test helpers for built-in and plug-in games."""
