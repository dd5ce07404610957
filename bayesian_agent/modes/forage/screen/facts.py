"""A frame's figures by name, for a lesson to quote. docs/lesson-files.md lists them."""

from bayesian_agent.beliefs import Belief
from bayesian_agent.modes.forage.model.knowledge.bayes_rule import chance_of_best
from bayesian_agent.modes.forage.screen.formula import gain
from bayesian_agent.modes.forage.screen.frames import ForageFrame, Snapshot
from bayesian_agent.modes.forage.screen.looks import digits_of, signed
from bayesian_agent.modes.forage.screen.story import bar_width
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.ui.show import fact_name


def facts_of(frame: ForageFrame, settings: ForageSettings) -> dict[str, str]:
    """A figure that does not exist yet, such as the last meal's before any, is left out."""
    first, digits = frame.snapshots[0], digits_of(settings)
    names = [food.name for food in settings.kinds]
    facts = _of_foods(first, names, digits)
    for snapshot in frame.snapshots:
        own = _of_forager(snapshot, names, digits)
        facts |= {fact_name(snapshot.me.agent, name): value for name, value in own.items()}
    facts |= _of_forager(first, names, digits)
    for metric, histories in frame.histories.items():
        for agent, history in histories.items():
            value = f"{history.last:z.{int(metric != 'population')}f}"
            facts[fact_name(agent, metric)] = value
            if agent == first.me.agent:
                facts[metric] = value
            facts["step"] = str(history.count - 1)
    if frame.match:
        facts["round"] = str(frame.match.round + 1)
        facts |= {
            fact_name(name, "won"): signed(won, digits) for name, won in frame.match.totals.items()
        }
    return facts


def _of_foods(snapshot: Snapshot, names: list[str], digits: int) -> dict[str, str]:
    belief, chances = snapshot.belief, chance_of_best(snapshot.belief)
    low, high = belief.interval()
    columns = {"guess": belief.mean, "low": low, "high": high, "truth": snapshot.truth}
    facts = {
        "best_food": names[snapshot.truth.argmax()],
        "likeliest_best": names[chances.argmax()],
        "likeliest_best_chance": f"{chances.max():.0%}",
    }
    for kind, name in enumerate(names):
        facts |= {
            fact_name(name, key): signed(values[kind], digits) for key, values in columns.items()
        }
        facts[fact_name(name, "meals")] = str(snapshot.counts[kind])
        facts[fact_name(name, "chance_best")] = f"{chances[kind]:.0%}"
    return facts


def _of_forager(snapshot: Snapshot, names: list[str], digits: int) -> dict[str, str]:
    facts = {
        "agent": snapshot.me.agent,
        "meals": str(snapshot.meals),
        "tasted": str((snapshot.counts > 0).sum()),
        "missed": str(snapshot.missed.sum()),
    }
    if not snapshot.alive:
        facts["starved_at"] = str(snapshot.tick)
    if snapshot.counts.any():
        facts["favourite"] = names[snapshot.counts.argmax()]
        facts["favourite_meals"] = str(snapshot.counts.max())
    if snapshot.reason and (chosen := snapshot.reason.chosen):
        facts |= {"target": names[chosen.kind], "target_score": signed(chosen.score, digits)}
        facts["target_guess"] = signed(snapshot.belief.mean[chosen.kind], digits)
    if bite := snapshot.bite:
        facts |= {
            "food": names[bite.kind],
            "meal": signed(bite.energy, digits),
            "meal_step": str(bite.tick),
            "food_meals": str(snapshot.counts[bite.kind]),
            "food_truth": signed(snapshot.truth[bite.kind], digits),
            "weight": f"{gain(snapshot.learned[bite.kind].prior):.2f}",
        }
        facts |= _of_belief("prior", bite.before, digits)
        facts |= _of_belief("posterior", bite.after, digits)
    return facts


def _of_belief(name: str, belief: Belief, digits: int) -> dict[str, str]:
    figures = zip(("guess", "low", "high"), (belief.mean, *belief.interval()), strict=True)
    facts = {f"{name}_{key}": signed(float(value), digits) for key, value in figures}
    return facts | {f"{name}_width": bar_width(belief, digits)}
