"""Interactive fights: the command language, step execution, undo, save files and views."""
