"""Combat rules and state shared by all games: fighters, abilities, damage, effects and rolls."""
