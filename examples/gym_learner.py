"""Reinforcement learning against Thompson sampling, on the same luck.

    uv run --extra gym python examples/gym_learner.py

The learners here hold no belief and know no model. They keep the average reward of each action.
"""

from collections import defaultdict

import gymnasium
import numpy as np
from scipy import stats

import bayesian_agent as ba
import bayesian_agent.gym  # which registers the environments

SEED = 1


class QLearner:
    """Mostly takes the action of highest value, and with probability epsilon any action."""

    def __init__(self, actions, rng, epsilon):
        self.rng, self.epsilon = rng, epsilon
        self.values = defaultdict(lambda: np.zeros(actions))
        self.tries = defaultdict(lambda: np.zeros(actions))

    def act(self, state):
        values = self.values[state]
        if self.rng.random() < self.epsilon:
            return self.rng.integers(len(values))
        return self.rng.choice(np.flatnonzero(values == values.max()))

    def learn(self, state, action, target):
        values, tries = self.values[state], self.tries[state]
        tries[action] += 1
        values[action] += (target - values[action]) / tries[action]


def testbed(runs=100, steps=500):
    """Each run has new arms, so it gets a new learner. Returns each run's regret."""
    env = gymnasium.make("bayesian_agent/Forage-v0", world="testbed", steps=steps)
    rng, regrets = np.random.default_rng(SEED), []
    for run in range(runs):
        env.reset(seed=SEED if run == 0 else None)
        learner = QLearner(env.action_space.n, rng, epsilon=0.1)
        for _ in range(steps):
            action = learner.act(state=None)
            _, reward, _, _, info = env.step(action)
            learner.learn(None, action, reward)
        regrets.append(info["regret"])
    theirs = ba.forage(
        "thompson", world="testbed", steps=steps, runs=runs, seed=SEED, rows="per-run"
    )
    return {"Q-learning": regrets, "thompson": [row["regret"] for row in theirs.rows]}


def doors(training=10_000, runs=2000):
    """One learner trains on another seed's games, and then stops learning. Returns rewards."""
    settings = {"hint_cost": 0.05, "signals": 10}
    env = gymnasium.make("bayesian_agent/Doors-v0", **settings)
    learner = QLearner(env.action_space.n, np.random.default_rng(SEED), epsilon=0.3)
    for run in range(training):
        play_doors(env, learner, seed=SEED + 1 if run == 0 else None, learns=True)
    learner.epsilon = 0
    rewards = [play_doors(env, learner, seed=SEED if run == 0 else None) for run in range(runs)]
    agents = ["thompson", "bayesian"]
    theirs = ba.doors(agents, experiment="custom", runs=runs, seed=SEED, rows="per-run", **settings)
    by_agent = {a: [row["reward"] for row in theirs.rows if row["agent"] == a] for a in agents}
    return {"Q-learning": rewards, **by_agent}


def play_doors(env, learner, seed, learns=False):
    def lead(observation):
        """How many more hints have said right (1) than left (0)."""
        return int(np.sum(observation["hints"] == 1) - np.sum(observation["hints"] == 0))

    state, total, over = lead(env.reset(seed=seed)[0]), 0.0, False
    while not over:
        action = learner.act(state)
        observation, reward, over, _, _ = env.step(action)
        following = lead(observation)
        if learns:
            learner.learn(state, action, reward + (0 if over else learner.values[following].max()))
        state, total = following, total + reward
    return total


def report(title, by_agent):
    """Every agent met the same runs, so the difference from Thompson is taken run by run."""
    print(title)
    for agent, values in by_agent.items():
        gaps = np.subtract(values, by_agent["thompson"])
        margin = stats.t.ppf(0.975, len(gaps) - 1) * stats.sem(gaps)
        gap = f"  {gaps.mean():+.2f} +- {margin:.2f} against thompson" * (agent != "thompson")
        print(f"  {agent:<12}{np.mean(values):7.2f}{gap}")


if __name__ == "__main__":
    report("Regret on the testbed (lower is better)", testbed())
    report("Reward at the doors, where a hint costs 0.05", doors())
