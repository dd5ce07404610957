import pytest


def test_a_second_copy_restores_what_is_missing_and_replaces_nothing(cli, tmp_path):
    folder = tmp_path / "new" / "my examples"
    assert "already" not in cli("--examples", folder).out
    (folder / "answers.py").write_text("my own work")
    (folder / "plain" / "bandit.py").unlink()
    ran = cli("--examples", folder)
    assert ran.out.startswith("Copied 1 of ") and "there already" in ran.out
    assert (folder / "answers.py").read_text() == "my own work"
    assert "Thompson" in (folder / "plain" / "bandit.py").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["plain"], "not a folder"),
        (["."], "cannot write"),
        ([""], "needs a folder"),
        (["new", "--batch"], "does not go with --batch"),
    ],
)
def test_a_refusal_writes_nothing(cli, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plain").write_text("a file where a folder would go")
    ran = cli("--examples", *words)
    assert ran.code == 2 and cause in ran.err
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["plain"]
