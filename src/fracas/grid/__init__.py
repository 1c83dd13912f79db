"""Map geometry: squares, pathfinding, line of sight and areas. Independent of creatures."""
