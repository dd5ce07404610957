class Agent:
    """Trusts the food table, which --grade shuffles."""

    def choose(self, foods, energy, rng):
        return next((food for food in foods if food.kind.endswith("circle")), None)
