"""What is done with a Godot project's files, which takes no Godot."""

import codecs
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.tape import Tape
from tests import kit
from tests.games.godot import drawn_game


@pytest.fixture
def game(runbox, project):
    drawn_game.write(project)
    runbox("init")

    def change(name, old, new):
        text = (project / name).read_bytes().decode()
        assert old in text
        (project / name).write_bytes(text.replace(old, new).encode())

    return change


def test_init_sets_a_godot_game_up_once(runbox, project):
    drawn_game.write(project, game=False)
    (project / ".gitignore").write_bytes(b".godot/\r\n/.runbox")
    report = runbox("init")
    assert "runbox tape project first" in report["todo"][-1]
    written = tomllib.loads((project / "runbox.toml").read_text())["games"]["project"]
    assert written["tuning"]["jump"] == {"property": "Level/Hero:jump", "default": 200, "min": 100, "max": 400}
    assert (written["tuning"]["speed"]["default"], written["tracks"]) == (120, {"hero": "Level/Hero:global_position"})
    assert (project / ".gitignore").read_bytes() == b".godot/\r\n/.runbox\r\n.harness-out/\r\n"
    assert runbox("init")["written"] == []


def test_apply_changes_the_line_that_holds_each_value_and_nothing_else(game, runbox, project):
    game("runbox.toml", "fate = {", 'lift = { property = "Level/Hero:push:y", default = 0 }\nfate = {')
    game("hero.gd", "\n", "\r\n")
    (project / "hero.gd").write_bytes(script := codecs.BOM_UTF8 + (project / "hero.gd").read_bytes())
    kit.write_run(project, "hop/gap/1", tuning={"jump": 250, "speed": 130.5, "lift": 3, "fate": 'a "b"'})
    runbox("tuning", "1", "--apply")
    assert (project / "hero.gd").read_bytes() == script.replace(b"200.0", b"250.0").replace(b':= ""', b':= "a \\"b\\""')
    assert (project / "main.tscn").read_text() == drawn_game.MAIN.replace("120.0", "130.5").replace("2.5)", "3.0)")
    assert runbox("tuning", "1", "--apply")["written"] == []


def test_a_missing_godot_and_a_missing_tape_are_refused_with_the_fix(game, runbox, monkeypatch):
    monkeypatch.setenv("GODOT", "/no/godot")
    assert "runbox init --godot PATH" in runbox.refusal("record", "hop")
    assert "runbox tape hop ledge" in runbox.refusal("record", "hop", "ledge")


HOLDS = st.lists(st.tuples(st.integers(0, 30), st.integers(1, 9)).map(lambda each: [each[0], sum(each)]))


@settings(derandomize=True, max_examples=60)
@given(st.dictionaries(st.text(min_size=1, alphabet='ab "é.'), HOLDS))
def test_a_tape_holds_the_ticks_that_were_written_in_any_order(holds):
    tape = Tape.of({"ticks": 50, "hold": holds}, Path("t"))
    for name, written in holds.items():
        assert [t for each in tape.holds[name] for t in range(*each[:2])] == sorted(
            {t for e in written for t in range(*e)}
        )
    assert Tape.of(tomllib.loads(tape.as_toml), Path("t")) == tape


@pytest.mark.parametrize("hold", [[[5, 5]], [[1, 2, 3]], [[1.5, 3]], "1-2", [[1, 9], [3, 4, 0.5]], [[True, 2]]])
def test_a_wrong_hold_is_named(hold):
    with pytest.raises(Refusal, match=r"hold\.jump has"):
        Tape.of({"ticks": 9, "hold": {"jump": hold}}, Path("t"))
