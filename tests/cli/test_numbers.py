"""A number is never of two different things, and a difference is never missed or made up."""

import csv
import subprocess
import sys

from tests.kit import jump, write_run


def codes(reports):
    return [each["code"] for each in reports]


def test_runs_that_are_measured_differently_are_not_subtracted(runbox, project, tmp_path):
    write_run(project, "g/s/pixels", events=jump(105), claims={"reach": 100})
    write_run(project, "g/s/ticks", minute=1, events=jump(end=42), measure={"axis": "frame"}, claims={"reach": 21})
    compared = runbox("compare", "pixels", "ticks")
    assert (compared["a"]["measured"], compared["b"]["measured"]) == (105, 20)
    assert [compared["delta"][name] for name in ("measured", "claimed", "drift")] == [None] * 3
    assert codes(compared["cautions"]) == ["measures-differ"]
    listed = runbox("list")["runs"][0]
    assert (listed["previous"], listed["delta_measured"], codes(listed["warnings"])) == (
        "g/s/pixels",
        None,
        ["measures-differ"],
    )
    assert "85" not in runbox.text("compare", "pixels", "ticks")
    runbox("export", "csv", "-o", tmp_path / "runs.csv")
    row = next(csv.DictReader((tmp_path / "runs.csv").read_text("utf-8-sig").splitlines()))
    assert (row["delta_measured"], row["warnings"]) == ("", "measures-differ")
    assert runbox("check", "--strict")["findings"] == []


def test_a_default_that_is_spelled_out_is_the_same_measure(runbox, project):
    write_run(project, "g/s/a", events=jump(100))
    write_run(project, "g/s/b", minute=1, events=jump(105), measure={"axis": "X", "from": "jump"})
    assert runbox("compare", "a", "b")["delta"]["measured"] == 5


def test_the_field_that_differs_is_named_and_can_be_ignored(runbox, project):
    for minute, (name, hit) in enumerate((("a", "wall"), ("b", "spike"))):
        events = [{"frame": 3, "name": "go", "wall_ms": minute}, {"frame": 50, "name": "hit", "what": hit}]
        write_run(project, f"g/s/{name}", minute=minute, events=events, tuning={"g": 1})
    assert runbox("compare", "a", "b")["first_divergence"] == 3
    assert runbox("game", "g", "--ignore-field", "wall_ms")["ignore_fields"] == ["wall_ms"]
    compared = runbox("compare", "a", "b")
    assert (compared["first_divergence"], compared["divergence"]["field"]) == (50, "what")
    assert "tick 50: what of hit is wall in A and spike in B. Not compared: wall_ms." in runbox.text(
        "compare", "a", "b"
    )
    assert runbox("export", "png", "a", "b", "-o", project / "a.png")["tick"] == 50
    runbox("game", "g", "--compare-field", "WallMs")
    assert runbox("compare", "a", "b")["first_divergence"] == 3
    assert runbox("check", "--strict")["findings"] == []


def test_after_a_change_of_code_the_new_runs_can_be_checked_alone(runbox, project):
    for minute, (name, reach) in enumerate((("old", 100), ("changed", 120), ("again", 120))):
        write_run(project, f"g/s/{name}", minute=minute, events=jump(reach), tuning={"g": 1})
    write_run(project, "g/s/broken", frames=None)
    (finding,) = runbox("check", "changed", "old", "--strict", code=1)["findings"]
    assert (finding["code"], "code changed" in finding["message"]) == ("not-deterministic", True)
    assert runbox("check", "again", "--strict")["findings"] == []
    assert codes(runbox("check", "broken", code=1)["findings"]) == ["field-missing"]
    assert "No run" in runbox.refusal("check", "nothing")


def test_a_number_out_of_range_is_told_the_range(runbox, project):
    write_run(project, "g/s/a", tick_rate=1e7)
    assert "0.001 to 1,000,000" in runbox("list")["problems"][0]["message"]


def test_settings_that_are_made_side_by_side_are_all_kept(runbox, project):
    changes = [("g", "--ignore-field", f"field{at}") for at in range(4)]
    changes += [(f"game{at}", "--tick-rate", "50") for at in range(3)] + [("g", "--capture-start", "1")]
    command = [sys.executable, "-m", "runbox_desktop", "game", "--root", project]
    children = [subprocess.Popen([*command, *each], stdout=subprocess.DEVNULL) for each in changes]
    assert [child.wait() for child in children] == [0] * 8
    game = runbox("game", "g")
    assert (sorted(game["ignore_fields"]), game["capture_start"]) == ([f"field{at}" for at in range(4)], 1)
    assert [runbox("game", f"game{at}")["tick_rate"] for at in range(3)] == [50] * 3
