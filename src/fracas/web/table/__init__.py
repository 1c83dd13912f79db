"""The browser interface of a live fight, for the GM, the players and a shared screen."""
