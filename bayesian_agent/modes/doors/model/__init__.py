"""The game, its players and their exact scores."""
