import json
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bayesian_agent as ba
from bayesian_agent.api import open_show
from bayesian_agent.modes.doors.model.agents import agent_kinds
from bayesian_agent.modes.doors.presets import EXPERIMENTS
from bayesian_agent.modes.doors.settings import SIDES
from bayesian_agent.request import Request
from bayesian_agent.ui.app import App
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.session import Session

RECENT = f"{Path(__file__).parents[2] / 'examples' / 'doors_agent.py'}:Recent"


class Screen:
    def __init__(self, **fields):
        self.app = App(Session({"doors": Request("doors", **fields)}, "doors", open_show))

    def after(self, *keys, size=(80, 24), unicode=True):
        for key in keys:
            self.app.press(key)
            while self.app.session.player.seeking:
                self.app.let_pass(0)
        canvas = Canvas(*size, colour=unicode, unicode=unicode)
        self.app.draw(canvas)
        return canvas.text()


def line(text, start):
    return " ".join(next(row for row in text.splitlines() if row[1:].startswith(start)).split())


def test_the_screen_plays_the_runs_of_the_batch():
    agents = ("thompson", "frequentist", RECENT)
    show = open_show(Request("doors", seed=9, agents=agents, changes={"runs": 25}))
    frames = list(show.frames({}))
    shown = [
        (state.run, SIDES[state.prize], SIDES[state.agents[agent].door])
        for agent in range(3)
        for state in (frame.state for frame in frames if frame.event)
    ]
    arguments = {"experiment": "e03", "p_switch": 0.1, "seed": 9, "runs": 25}
    runs = ba.doors(agents, rows="per-run", **arguments).rows
    assert shown == [(row["run"], row["prize"], row["door"]) for row in runs]
    rates = [row["success_rate"] for row in ba.doors(agents, **arguments).rows]
    assert [score.successes / 25 for score in frames[-1].state.scores] == rates
    assert [bool(frame.ending) for frame in frames[-2:]] == [False, True]


def test_prediction_and_update_are_shown_apart_in_numbers():
    screen = Screen(changes={"hints": "LR", "p_switch": 0.1})
    predicted = screen.after("right", "right")
    assert line(predicted, "▸predict").startswith("▸predict 0.800×0.9 + 0.200×0.1 0.740 0.260")
    assert "their total" not in predicted
    updated = screen.after("right")
    assert line(updated, " hint") == "hint × chance of hearing right 0.200 0.800"
    assert line(updated, "▸update").startswith("▸update ÷ their total, 0.356 0.416 0.584")
    assert "right door: it expected +0.169, against -0.169" in screen.after("right")
    assert screen.after("left") == updated


@pytest.mark.parametrize("preset", EXPERIMENTS)
def test_the_working_on_screen_multiplies_out(preset):
    for frame in islice(open_show(Request("doors", preset=preset)).frames({}), 40):
        _, _, predicted, likelihood, after = frame.state.working
        left, right = (a * b for a, b in zip(predicted, likelihood, strict=True))
        assert after[0] == pytest.approx(left / (left + right))


def test_the_prize_is_hidden_until_the_reveal_unless_asked_for():
    screen = Screen()
    assert "★" not in screen.after("right")
    assert "★ here" in screen.after("t")
    assert "★ PRIZE ★" in screen.after("t", "n")


def test_the_class_votes_without_seeing_beliefs_and_is_scored_with_the_agents():
    screen = Screen(preset="e01")
    asked = screen.after("n", "n", "right", "m", "left")  # an early key skips to the question
    assert "Which door?" in asked
    assert "0.800" not in asked
    assert "Vote with" in screen.after("up").splitlines()[-1]
    revealed = screen.after("left", "left")
    won = "The prize was on the left" in revealed
    assert line(revealed, "you").startswith("you left ✓ 1/1" if won else "you left ✗ 0/1")
    assert "/1 " in line(revealed, "random")  # the agents start level with the class


def test_a_vote_changed_after_the_prize_was_seen_is_marked():
    screen = Screen(preset="e01")
    assert "taken back" not in screen.after("m", "left", "left", "left")
    assert "taken back" not in screen.after("u", "left", "left")  # the same vote again
    changed = screen.after("u", "right", "right")
    assert line(changed, "you").startswith("you 1 taken back right")
    next_game = screen.after(" ", "left", "left", "left")
    assert line(next_game, "you").startswith("you 1 taken back left")
    assert "was taken back" in changed and "was taken back" not in next_game


@pytest.mark.parametrize(("name", "value"), [("safe_reward", "0.9"), ("sensors", "0.9,0.6")])
def test_a_setting_changes_only_itself_and_the_request_shows_the_same_again(name, value):
    session = Screen().app.session
    before = session.player.show.setup
    session.set(name, value)
    after = session.player.show.setup
    assert after.names == before.names
    assert [each for each, was in before.settings if getattr(after.settings, each) != was] == [name]
    assert open_show(session.request).setup == after


@pytest.mark.parametrize("preset", ["e03", "safe-door", "unknown-sensors"])
def test_the_scoreboard_ends_on_the_figures_of_the_batch(cli, preset):
    experiment = EXPERIMENTS[preset]
    changes = {"runs": 12, experiment.swept: experiment.featured}
    text = Screen(preset=preset, seed=3, changes=changes).after("end", size=(120, 40))
    rows = ba.doors(experiment=preset, seed=3, **changes).rows
    options = [f"--set={name}={value}" for name, value in changes.items()]
    ran = cli(
        "--mode=doors", "--batch", f"--experiment={preset}", "--seed=3", "--format=json", *options
    )
    assert json.loads(ran.out)["results"] == rows
    for row in rows:
        shown = line(text[text.index("P(left)") :], f"{row['agent']} ").split()[-4:]
        assert shown == [
            *(f"{row[name]:.1%}" for name in ("success_rate", "exact_success_rate")),
            *(f"{row[name]:+z.3f}" for name in ("mean_reward", "exact_mean_reward")),
        ]


def test_side_by_side_has_the_regret_chart_and_exact_values_at_80x24():
    text = Screen().after("c", "n", "n")
    assert "regret" in text
    assert "83.1%" in line(text, "bayesian ")


def test_an_impossible_hint_is_explained():
    assert "starts afresh" in Screen(changes={"hints": "LR", "p_correct": 1}).after(
        "right", "right"
    )


@pytest.mark.parametrize("fields", [{"preset": "e01,e02"}, {"changes": {"p_switch": "0,0.1"}}])
def test_the_screen_shows_one_condition(fields):
    with pytest.raises(ba.UserError, match="at a time"):
        open_show(Request("doors", **fields))


@given(
    preset=st.sampled_from(list(EXPERIMENTS)),
    agents=st.lists(st.sampled_from([*agent_kinds(), RECENT]), unique=True).map(tuple),
    keys=st.lists(st.sampled_from([*"ntmacu ", "left", "right", "right", "escape"]), max_size=12),
    size=st.tuples(st.integers(80, 220), st.integers(24, 60)),
)
def test_any_keys_at_any_size_draw_in_plain_characters(preset, agents, keys, size):
    screen = Screen(preset=preset, agents=agents)
    for key in keys:
        text = screen.after(key, size=size, unicode=False)
        assert text.isascii()
        assert "nan" not in text
