"""How a person might choose among foods that are all within reach.

They hold the world's own belief about each food, with mean m and sd s, and take the highest of

    m + hope * s + sqrt((spread * s)**2 + (noise * s0)**2) * z

where s0 is the prior's sd, and z is a fresh standard Normal for each food.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from bayesian_agent.arrays import Floats, Ints, keep_freed_memory
from bayesian_agent.errors import UserError
from bayesian_agent.modes.forage.model.chance_of_highest import chance_of_highest
from bayesian_agent.modes.forage.model.knowledge import Knowledge
from bayesian_agent.modes.forage.model.records import Meals, Outcome
from bayesian_agent.modes.forage.model.world.meals import meals_of
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.observer import LAPSES, ChoiceModel, Choices, Column, Hypotheses, with_lapses
from bayesian_agent.text import canonical, counted, listed
from bayesian_agent.wording import worded

COLUMNS = (
    Column(("round", "run", "block", "game")),
    Column(("choice", "arm", "action")),
    Column(("reward", "outcome", "points"), is_number=True),
)
SETTINGS = (
    *("arms", "foods", "chances", "truth", "meal", "meal_sd", "safe_energy", "toxic_energy"),
    *("picking_cost", "belief", "noise_sd", "forgetting", "grid", "prior_mean", "prior_variance"),
    *("prior_noise_sd", "prior_successes", "prior_failures"),
)

HOPES = (-1, -0.5, 0, 0.25, 0.5, 1, 2)
SPREADS = (0, 0.25, 0.5, 1, 2)
NOISES = (0.01, 0.03, 0.1, 0.3, 1)
KINDS = {
    "greedy": "takes what looks best so far",
    "ucb": "adds a bonus for what is unknown",
    "thompson": "is more random where less is known",
    "hybrid": "does both: a bonus, and more randomness",
    "cautious": "avoids what is unknown",
}

_SCORES_AT_ONCE = 256  # foods times choices, so that the arrays stay in the processor's cache


def _hypotheses() -> Hypotheses:
    hope, spread, noise, lapse = np.array(list(product(HOPES, SPREADS, NOISES, LAPSES))).T
    kind = np.where(hope < 0, list(KINDS).index("cautious"), (hope > 0) + 2 * (spread > 0))
    parameters = {"hope": hope, "spread": spread, "noise": noise, "lapse": lapse}
    return Hypotheses.evenly(KINDS, kind, parameters)


class ForageChoiceModel(ChoiceModel):
    def __init__(self, settings: ForageSettings) -> None:
        _check_observable(settings)
        self.settings, self.foods = settings, len(settings.kinds)
        self.hypotheses = _hypotheses()
        self.cost = 1 if self.foods == 2 else 8 * self.foods
        fresh = self._knowledge(1)
        prior = fresh.in_energy(fresh.table)
        self.prior_mean, self.prior_sd = prior.mean.reshape(-1, 1), prior.sd.reshape(-1, 1)
        # If so, it does not matter which label is which food.
        self.are_alike = all(np.ptp(each) == 0 for each in fresh.table.parameters)
        self.game = f"{self.foods} foods"
        if self.are_alike:
            self.game += f", prior {self.prior_mean[0, 0]:g} with sd {self.prior_sd[0, 0]:.3g}"

    def log_likelihoods(self, players: Sequence[Choices]) -> list[Floats]:
        keep_freed_memory()
        chosen = np.concatenate([self._foods_chosen(each) for each in players])
        mean, sd = self._beliefs_before(players, chosen)
        who = np.repeat(range(len(players)), [len(each) for each in players])
        weighed = np.flatnonzero(np.concatenate([each.counted for each in players]))
        totals = np.zeros((len(players), len(self.hypotheses.kind)))
        size = max(_SCORES_AT_ONCE // self.foods, 1)
        for start in range(0, len(weighed), size):
            some = weighed[start : start + size]
            log_chances = np.log(self.chances(mean[:, some], sd[:, some], chosen[some]))
            theirs, firsts = np.unique(who[some], return_index=True)
            totals[theirs] += np.add.reduceat(log_chances, firsts, axis=1).T
        return list(totals)

    def log_guess(self, choices: Choices) -> float:
        return -sum(choices.counted) * math.log(self.foods)

    def chances(self, mean: Floats, sd: Floats, chosen: Ints) -> Floats:
        """P(choice | hypothesis) as (hypotheses, choices), from beliefs of (foods, choices)."""
        hope, spread, noise = (
            self.hypotheses.parameters[name][:: len(LAPSES), None]
            for name in ("hope", "spread", "noise")
        )
        chosen_first = (chosen + np.arange(self.foods)[:, None]) % self.foods
        m, s, s0 = (
            np.take_along_axis(each, chosen_first, axis=0)[:, None]
            for each in np.broadcast_arrays(mean, sd, self.prior_sd)
        )
        chance = chance_of_highest(m + hope * s, np.sqrt((spread * s) ** 2 + (noise * s0) ** 2))
        return with_lapses(chance, self.foods)

    def doubts(self, players: Sequence[Choices]) -> list[str]:
        doubts = []
        labels = {canonical(text) for each in players for text in set(each.columns["choice"])}
        rewards = np.concatenate([each.columns["reward"] for each in players])
        rounds = sum(len(set(each.columns["round"])) for each in players)
        if len(labels) > self.foods:
            doubts.append(
                f"The choices have {len(labels):,} labels for {self.foods} foods. That is right "
                "only if the foods' names change between rounds or players."
            )
        expected = np.sqrt(np.mean(self.prior_sd**2) + np.mean(self._meal_variances()))
        found = np.sqrt(np.mean((rewards - self.prior_mean.mean()) ** 2))
        if rounds >= 10 and not 1 / 4 < found / expected < 4:
            doubts.append(
                f"Rewards lie about {found:.3g} from the prior's mean, where this game expects "
                f"{expected:.3g}. If they played another, describe it "
                + worded("with --world or --set.")
            )
        return doubts

    def _beliefs_before(self, players: Sequence[Choices], chosen: Ints) -> tuple[Floats, Floats]:
        """Each food's mean and sd before each choice. All rounds are replayed side by side."""
        rounds: dict[tuple[int, str], int] = {}
        steps: list[list[tuple[int, int]]] = []  # for each step, its choices and their rounds
        made: dict[int, int] = defaultdict(int)
        labels = ((who, text) for who, each in enumerate(players) for text in each.columns["round"])
        for index, (who, label) in enumerate(labels):
            number = rounds.setdefault((who, canonical(label)), len(rounds))
            if made[number] == len(steps):
                steps.append([])
            steps[made[number]].append((index, number))
            made[number] += 1

        rewards = np.concatenate([self._rewards(each) for each in players])
        knowledge, everyone = self._knowledge(len(rounds)), np.ones(len(rounds), bool)
        mean, sd = np.empty((2, self.foods, len(chosen)))
        for step in steps:
            at, body = np.array(step).T
            meals = Meals(body, chosen[at], chosen[at], None, rewards[at])
            belief = knowledge.about_every_kind(meals)
            mean[:, at], sd[:, at] = belief.mean, belief.sd
            knowledge.learn(Outcome(everyone, meals))
        return mean, sd

    def _foods_chosen(self, choices: Choices) -> list[int]:
        """Foods that start alike are numbered as they are first chosen in each round."""
        names = [food.name for food in self.settings.kinds]
        named = {canonical(name): number for number, name in enumerate(names)}
        met: dict[str, dict[str, int]] = defaultdict(dict)
        chosen = []
        for index, (label, typed) in enumerate(
            zip(choices.columns["round"], choices.columns["choice"], strict=True)
        ):
            known = met[canonical(label)] if self.are_alike else named
            if (food := canonical(typed)) not in known and not self.are_alike:
                choices.refuse(
                    index,
                    f"'{typed[:40]}' is not a food. This world's foods differ from the start, so "
                    f"call them by name, as in '{names[0]}'.",
                )
            if food not in known and len(known) == self.foods:
                choices.refuse(
                    index,
                    f"'{typed[:40]}' is one choice too many: round {label} already has "
                    f"{listed([f'{each[:20]!r}' for each in known][:12])}, and the game has "
                    f"{counted(self.foods, 'food')}. "
                    + worded("If it had more, give --set arms=N or --world."),
                )
            chosen.append(known.setdefault(food, len(known)))
        return chosen

    def _rewards(self, choices: Choices) -> Floats:
        rewards, meals = np.array(choices.columns["reward"], float), meals_of(self.settings)
        if self.settings.belief in ("beta", "gamma"):
            highest = meals.highest if self.settings.belief == "beta" else np.inf
            for index in np.flatnonzero((rewards < meals.lowest) | (rewards > highest)).tolist():
                choices.refuse(index, f"no {self.settings.meal} meal pays {rewards[index]:g} here")
        return rewards

    def _knowledge(self, rounds: int) -> Knowledge:
        return Knowledge(self.settings, self._meal_variances().repeat(rounds, axis=1))

    def _meal_variances(self) -> Floats:
        means, sds = np.array([[food.mean, food.sd] for food in self.settings.kinds]).T
        return meals_of(self.settings).variance(means, sds)[:, None]


def _check_observable(settings: ForageSettings) -> None:
    if settings.grid:
        raise UserError("only choices in a world without a grid can be weighed, such as pair")
    if len(settings.kinds) < 2:
        raise UserError("with one food there is no choice to weigh")
    if settings.contextual or settings.seats > 1:
        raise UserError("choices can be weighed only for a lone forager, without contextual")
    is_told = settings.belief == "normal" and settings.noise_sd is None
    noise_varies = settings.meal != "normal" or len({food.sd for food in settings.kinds}) > 1
    if is_told and noise_varies and settings.truth != "fixed":
        raise UserError(
            "the foods' noise differs from round to round here, and choices do not record it. "
            + worded("Say what a player assumes, with --set noise_sd=1.")
        )
