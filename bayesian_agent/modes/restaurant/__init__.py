"""Watch someone walk to lunch, and infer their tastes, their impatience and their noise.

Read `town`, `planner` and `inference` first: they are the model. `walkers` runs it forwards.
"""
