"""uv run main.py --mode doors --agent examples/doors_agent.py:Recent"""


class Recent:
    """Old hints go stale when the prize moves, so count only the last three."""

    def choose(self, hints, rng):
        lead = hints[-3:].count("left") - hints[-3:].count("right")
        if lead == 0:
            return rng.choice(["left", "right"])
        return "left" if lead > 0 else "right"
