class Hopeful:
    def choose(self, foods, energy, rng):
        best = max(foods, key=lambda food: food.mean + 2 * food.sd)
        return best if best.mean + 2 * best.sd > 0 else None
