"""Forage: learn which foods feed you and which poison you, before you starve.

Arrays here are flat over *bodies*: forager f of run r is body `f * runs + r`. With one forager,
which is usual, a body is a run.
"""
