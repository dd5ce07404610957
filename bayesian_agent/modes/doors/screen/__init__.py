"""The live game: `scenes.py` records each moment, and `view.py` lays the panels out."""
