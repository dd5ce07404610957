"""Try it: uv run main.py --agent examples/forage_agent.py:Cautious,thompson"""


class Cautious:
    """Taste anything new while there is energy to spare. Otherwise eat only what looks safe."""

    def choose(self, foods, energy, rng):
        new = [food for food in foods if food.count == 0 and energy > 3]
        safe = [food for food in foods if food.mean - food.sd > 0]
        return min(new + safe, key=lambda food: food.distance, default=None)
