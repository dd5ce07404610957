"""The screen's canvases as files. `shots.py` takes them, and the other files draw them."""
