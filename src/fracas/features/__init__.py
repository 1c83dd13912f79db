"""A game's library of classes and spells, which `features` and `spells` expand from."""
