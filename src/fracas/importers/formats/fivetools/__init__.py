"""Reads the bestiary files of 5etools."""
