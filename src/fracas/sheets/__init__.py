"""Pydantic models of the file format shared by all games, which build the engine's objects."""
