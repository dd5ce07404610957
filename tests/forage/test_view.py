import re
from itertools import islice

import pytest

from bayesian_agent.api import open_show
from bayesian_agent.modes.forage.presets import WORLDS
from bayesian_agent.request import Request
from bayesian_agent.ui.canvas import Canvas


def show_of(world=None, agents=(), **changes):
    return open_show(Request("forage", seed=7, preset=world, agents=agents, changes=changes))


def drawn(show, step, moves=None, size=(80, 22), truth=False, **terminal):
    *_, frame = islice(show.frames(moves or {}), step + 1)
    canvas = Canvas(*size, **terminal)
    show.view(frame.state, canvas, truth, bool(moves))
    return canvas.text().replace("\N{NO-BREAK SPACE}", " ")


def test_the_prior_on_screen_is_the_one_in_use():
    lines = drawn(show_of(prior_mean=1.5, prior_variance=0.01), 0).splitlines()[1:13]
    assert all(" 0   +1.5 " in line and line.count("━") <= 2 for line in lines)


def test_a_meal_is_explained_with_its_update():
    show = show_of(foods="red circle:3:0", noise_sd=1, agents=("ucb",))
    step = next(number for number, frame in enumerate(show.frames({})) if frame.event)
    text = drawn(show, step)
    assert "Went for ● red: hoped for +6.3" in text
    assert "Ate ● red +3.0: belief +0.0 ± 3.2 → +2.7 ± 1.0" in text


def test_the_truth_is_hidden_until_asked_for():
    assert "◆" not in drawn(show_of(), 5)
    assert drawn(show_of(), 5, truth=True).count("◆") == 12 + 1


def test_without_colour_each_food_has_its_own_letter_and_its_colour_in_words():
    lines = drawn(show_of(), 0, colour=False, unicode=False).splitlines()[1:13]
    assert [line[33] for line in lines] == list("abcdefghijkl")
    assert "a red circle" in lines[0] and "l blue triangle" in lines[11]


@pytest.mark.parametrize(
    ("world", "expected"),
    [
        ("maze", "█"),
        ("regions", "region "),
        ("day-night", "day, 80 left"),
        ("seasons", "year 1"),
        ("crowd", "U ucb"),
        ("evolution", "T thompson 2"),
        ("coins", "coin 3"),
    ],
)
def test_shows_what_is_new_in_a_world(world, expected):
    assert expected in drawn(show_of(world), 20)


def test_shows_the_planners_route():
    assert "Route: " in drawn(show_of(agents=("planner",)), 3)


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("size", [(80, 22), (200, 48)])
def test_agents_stand_side_by_side_or_together_in_every_world(world, size):
    text = drawn(show_of(world, ("thompson", "greedy")), 12, size=size, unicode=False)
    assert text.isascii() and "thompson" in text and "greedy" in text


def test_by_hand_you_move_and_eat_while_the_agent_plays_its_own_board():
    show = show_of(
        width=3, height=1, foods="a:2:0", spawn_rate=0, spoil_rate=0, prior_mean=-9
    ).for_hand()
    *_, frame = islice(show.frames({1: "left", 2: "right"}), 3)
    you, agent = frame.state.snapshots
    assert (you.me.cell, you.me.energy) == (1, pytest.approx(10 + 4 - 0.2))
    assert agent.meals == 0
    assert show.refusal(frame.state, "up") and not show.refusal(frame.state, "left")


def test_by_hand_at_the_buffet_pointing_takes_no_step():
    show = show_of("buffet").for_hand()
    *_, frame = islice(show.frames({1: "down", 2: "down", 3: "stay"}), 4)
    assert frame.label == "step 1"
    assert frame.state.snapshots[0].counts.tolist() == [0, 0, 1] + [0] * 9


def test_a_large_count_keeps_clear_of_its_name_and_misses_are_counted():
    show = open_show(Request("forage", preset="coins", changes={"steps": 1200, "chances": "0,1"}))
    *_, last = show.frames({})
    canvas = Canvas(80, 22)
    show.view(last.state, canvas, True, False)
    assert re.search(r"coin 2 +11\d\d ", canvas.text())
    assert "truth, outside 2 of 2" in canvas.text()  # no Beta interval reaches 0 or 1
