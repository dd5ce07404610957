"""Canvases as files: PNG and GIF in `pixels.py`, SVG in `svg.py`, and HTML in `page.py`."""
