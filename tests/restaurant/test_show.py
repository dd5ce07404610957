import pickle
from itertools import islice

import pytest

import bayesian_agent as ba
from bayesian_agent.api import open_show
from bayesian_agent.modes.restaurant.presets import SHIPPED
from bayesian_agent.request import Request
from bayesian_agent.ui.canvas import Canvas


def opened(**fields):
    return open_show(Request("restaurant", **fields))


def picture(show, frame, size=(80, 22), truth=False, by_hand=False, unicode=True):
    canvas = Canvas(*size, unicode=unicode)
    show.view(pickle.loads(pickle.dumps(frame.state)), canvas, truth, by_hand)
    return canvas.text()


def test_the_bars_after_each_move_are_the_batchs():
    frames = list(opened().frames({}))
    rows = ba.restaurant(rows="per-step").rows
    naive = [row["posterior"] for row in rows if row["value"] == "naive"]
    assert [frame.state[0].belief.marginals["planner"][0] for frame in frames] == naive
    assert [frame.event for frame in frames] == [True, False, True, False, True, True]
    assert [frame.ending for frame in frames] == [""] * 5 + ["Lunch at Donut N."]


def test_the_last_turn_gives_the_walker_away():
    show = opened()
    *_, last = show.frames({})
    screen = picture(show, last)
    assert "50% →  94%" in screen
    assert "9% →  89%" in screen
    assert "Temptation is favoured" in screen


@pytest.mark.parametrize("name", SHIPPED)
def test_every_variable_of_a_shipped_scenario_fits_the_smallest_screen(name):
    show = opened(preset=name)
    frames = list(show.frames({}))
    assert [bool(frame.ending) for frame in frames] == [False] * (len(frames) - 1) + [True]
    screen = picture(show, frames[-1], unicode=False)
    assert screen.isascii()
    assert all(variable in screen for variable in show.model.variables if variable != "planner")


def test_the_naive_plan_flips_beside_the_donut():
    show = opened(agents=("naive",))
    screens = [picture(show, frame) for frame in show.frames({})]
    assert all("Plans on Veg" in screen for screen in screens[:4])
    assert "Change of plan! Was Veg, now Donut N." in screens[4]
    assert "left  EU  +1.66" in screens[4]


def test_the_truth_is_hidden_until_asked_for():
    show = opened(agents=("naive",))
    first = next(show.frames({}))
    assert "-10,20" not in picture(show, first)
    assert "Veg -10,20" in picture(show, first, truth=True)


@pytest.mark.parametrize("size", [(80, 22), (200, 48)])
def test_walkers_side_by_side_take_their_batch_paths(size):
    agents = ("naive", "sophisticated", "optimal")
    show = opened(agents=agents, seed=5, run=3, changes={"alpha": "1"})
    *_, last = show.frames({})
    rows = ba.restaurant(agents, seed=5, run=3, alpha=1, rows="per-run").rows
    paths = ["".join(move for _, move in each.trail) for each in last.state]
    assert paths == [row["moves"] for row in rows]
    assert picture(show, last, size).count("time left") == 3


def test_walks_by_hand_are_inferred_and_add_up():
    show = opened(preset="joint-naive").for_hand()
    keys = ["up"] * 4 + ["left", "up"] + ["down", "stay", "up"]
    last = list(islice(show.frames(dict(enumerate(keys, 1))), len(keys) + 1))[-1]
    rows = ba.restaurant(scenario="joint-naive", moves="uuuul,du").rows
    discount = [row["posterior"] for row in rows if row["variable"] == "discount"]
    assert last.state[0].belief.marginals["discount"] == pytest.approx(discount)
    assert last.label == "walk 2 step 3"


def test_an_illegal_move_by_hand_is_explained():
    show = opened().for_hand()
    start, dead_end = (frame.state for frame in islice(show.frames({1: "down"}), 2))
    assert show.refusal(start, "up") == ""
    assert "wall" in show.refusal(start, "right")
    assert "dead end" in show.refusal(dead_end, "up")


def test_a_walker_finishes_a_walk_begun_by_hand():
    *_, last = opened().for_hand().frames({1: "left"})
    assert last.ending == "Lunch at Donut S."


def test_every_setting_on_offer_can_be_typed_back_in():
    show = opened(preset="campus")
    retyped = opened(preset="campus", changes={name: text for name, text, _ in show.about.settings})
    assert retyped.about.settings == show.about.settings
    assert retyped.model.prior == show.model.prior


def test_a_list_of_values_stays_the_priors_when_a_walker_is_chosen():
    show = opened(agents=("naive",), changes={"alpha": "1,10"})
    assert show.model.variables["alpha"] == (1, 10)


def test_a_map_larger_than_the_screen_scrolls_with_the_walker(edited):
    show = opened(preset=str(edited(("####V#\n", "######\n" * 32 + "####V#\n"))))
    assert all("@" in picture(show, frame) for frame in show.frames({}))


def test_a_scenario_too_large_to_keep_up_with_is_refused():
    with pytest.raises(ba.UserError, match=r"hypotheses.*--batch"):
        opened(changes={"alpha": "{from=1, to=2, count=100}"})
