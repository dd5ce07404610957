"""Two doors: does updating a belief lead to better decisions?

Read `inference.py` for Bayes' rule, `world.py` for the game, `agents.py` for the players and
`exact.py` for their scores without sampling. `report.py` is the batch and `show.py` the screen.
"""
