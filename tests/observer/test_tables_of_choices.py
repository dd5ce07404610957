"""--observe on files as people save them."""

import json

import pytest

import bayesian_agent as ba
from bayesian_agent.study.observing import measure, spreadsheets

CLEAN = """player,round,trial,choice,reward
Zoë,1,1,a,2.5
Zoë,1,2,b,-7
Zoë,1,3,a,1.25
Zoë,2,1,b,12
Zoë,2,2,b,9
Bo,1,1,a,-3.5
Bo,1,2,a,-1
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, name="class.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("trial", "value"),
        CLEAN.replace("trial", "world"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Week 3\n\n" + CLEAN.replace("\n", "\n,,,,\n"),
        CLEAN.replace(",", " , ").replace("-", "\N{MINUS SIGN}"),
        CLEAN.replace("player,round,trial,choice,reward", "Subject,BLOCK,trial,Arm,Points"),
        CLEAN.replace("Zoë,1,3,a", "zoe\u0308 ,1,3,A").replace("2.5", '"2,5"'),
        CLEAN.replace(",a,", ",é,").replace("3,é", "3,e\u0301"),
        CLEAN.replace("2,1,b", "2,1,red").replace("2,2,b", "2,2,red"),
        CLEAN.replace("Zoë,1,3,a,1.25\n", "") + "Zoë,1,3,a,1.25\n",
    ],
)
def test_other_spellings_give_the_same_rows(saved, text):
    expected = ba.forage(observe=saved(CLEAN)).rows
    assert ba.forage(observe=saved(text)).rows == [pytest.approx(row) for row in expected]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-7", "", "line 3: the reward is missing"),
        ("-7", "seven", "line 3: the reward 'seven' is not a number"),
        ("-7", "1e999", "line 3: the reward '1e999' is not a number"),
        ("-7", '"1,234"', "line 3: the reward '1,234' is ambiguous"),
        ("2.5", "2,5", "line 2: it has 6 cells"),
        ("2,b,-7", "2,NA,-7", "line 3: the choice is missing"),
        ("Bo,1,2", ",1,2", "line 8: the player is missing"),
        ("Bo,1,2", '"Bo,1,2', "line 8: unexpected end of data"),
        ("3,a", "3,c", "line 4: 'c' is one choice too many"),
        ("Zoë,2,1", "Zoë,1,1", "line 5: trial 1 comes after trial 3"),
        ("player", "id", "no column named player, agent, subject or participant"),
        ("round,trial", "block,game", "block and game could each be the round"),
        (CLEAN, "", "is empty"),
    ],
)
def test_what_cannot_be_read_is_named(cli, saved, old, new, message):
    ran = cli("--observe", saved(CLEAN.replace(old, new)))
    assert ran.code == 2
    assert message in ran.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--agent ucb", "does not go with --agent"),
        ("--runs 3", "does not go with --runs"),
        ("--seed 3", "does not go with --seed"),
        ("--sweep arms=2,3", "does not go with --sweep"),
        ("--per-run", "does not go with --per-run"),
        ("--list", "--list does not go with --observe"),
        ("--set epsilon=0.2", "'epsilon' has no effect with --observe"),
        ("--world meadow", "without a grid"),
        ("--world coins", "line 2: no risky meal pays 2.5"),
        ("--mode doors", "no column named heard"),
    ],
)
def test_options_that_make_no_sense(cli, saved, options, message):
    ran = cli("--observe", saved(CLEAN), *options.split())
    assert ran.code == 2
    assert message in ran.err


def test_outputs(cli, saved, tmp_path):
    path, out = saved(CLEAN.replace("Bo", "=$x_$")), tmp_path / "out.json"
    assert "overwrite the input" in cli("--observe", path, "--out", path).err
    assert "\n'=$x_$,2," in cli("--observe", path, "--format", "csv").out
    assert cli("--observe", path, "--out", out, "--plot", tmp_path / "class.svg").code == 0
    assert json.loads(out.read_text())["results"] == ba.forage(observe=path).rows
    assert "does not hold the choices" in cli("--config", out).err


def test_a_folder_and_chunks_change_nothing(saved, tmp_path, monkeypatch):
    expected = ba.forage(observe=saved(CLEAN)).rows
    header, *lines = CLEAN.splitlines(keepends=True)
    saved(header + "".join(lines[:3]))
    saved(header + "".join(lines[3:]), "more.csv")
    saved("", "notes.docx")
    monkeypatch.setattr(measure, "_COST_AT_ONCE", 1)
    result = ba.forage(observe=tmp_path, jobs=2)
    assert result.rows == [pytest.approx(row) for row in expected]
    assert "notes.docx" in result.findings[-2]
    assert result.findings[-1].endswith("counted as one player: Zoë.")


def test_limits(saved, monkeypatch):
    monkeypatch.setattr(measure, "MOST_COST", 48)
    with pytest.raises(ba.UserError, match="7 choices, and in this game the limit is 2"):
        ba.forage(observe=saved(CLEAN), arms=3)
    monkeypatch.setattr(spreadsheets, "MOST_ROWS", 6)
    with pytest.raises(ba.UserError, match="limit of 6 rows"):
        ba.forage(observe=saved(CLEAN))


def test_rewards_from_another_game_are_remarked_on(saved):
    rows = "".join(f"Ada,{number},a,{number % 2}\n" for number in range(10))
    findings = ba.forage(observe=saved("player,round,choice,reward\n" + rows)).findings
    assert "Rewards lie about 0.707 from the prior's mean" in findings[-1]


def test_results_are_kept_out_of_the_observed_folder(saved, tmp_path, cli):
    saved(CLEAN)
    (tmp_path / "marks").mkdir()
    refused = cli("--observe", tmp_path, "--out", tmp_path / "marks" / "kinds.csv")
    assert (refused.code, "would take it for choices" in refused.err) == (2, True)
    assert not (tmp_path / "marks" / "kinds.csv").exists()

    assert cli("--observe", tmp_path / "class.csv", "--out", tmp_path / "kinds.csv").code == 0
    assert "kinds.csv is a result of observing" in cli("--observe", tmp_path).err
