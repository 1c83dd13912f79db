"""English descriptions of creatures and abilities, generated from their validated sheets."""
