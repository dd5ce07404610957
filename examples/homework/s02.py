class Nearest:
    def choose(self, foods, energy, rng):
        return min(foods, key=lambda food: food.distanse)  # a slip, for the marks to point at
