import json
import subprocess
import sys

import pytest

from runbox_desktop.cli import runs
from tests.kit import jump, write_run

RUN_KEYS = {
    *("key", "game", "scenario", "run_id", "label", "run_at", "frames", "passed", "capture_stride", "has_clip"),
    *("measured", "claimed", "drift", "drift_pct", "previous", "delta_measured", "verdict", "warnings"),
}


@pytest.fixture(autouse=True)
def three_runs(project, clips):
    write_run(project, "g/gap/1", label="stock", minute=1, events=jump(100), claims={"reach": 80})
    write_run(project, "g/gap/2", clips("stride3.mp4"), label="poppy", minute=2, events=jump(126.125))
    write_run(project, "h/gap/3", label="stock", minute=3, events=[])


def test_list_is_newest_first_unrounded_and_opens_no_clip(runbox):
    listed = runbox("list")["runs"]
    assert all(run.keys() >= RUN_KEYS for run in listed)
    assert [
        (run["key"], run["measured"], run["previous"], run["delta_measured"], run["warnings"]) for run in listed
    ] == [
        ("h/gap/3", None, None, None, []),
        ("g/gap/2", 126.125, "g/gap/1", 26.125, []),
        ("g/gap/1", 100, None, None, []),
    ]
    assert "+26.125" in runbox.text("list")


def test_show_opens_the_clip(runbox):
    shown = runbox("show", "poppy")
    assert (shown["capture_stride"], [each["code"] for each in shown["warnings"]]) == (3, ["stride-inferred"])
    assert shown["events"] == jump(126.125)
    assert [(span["start"], span["end"], span["value"]) for span in shown["spans"]] == [(22, 53, 126.125)]
    assert "no jump event" in runbox.text("show", "3")


def test_a_broken_clip_is_a_warning(runbox, project):
    (project / ".harness-out/g/gap/1/clip.mp4").write_bytes(b"#EXTM3U\n")
    assert [each["code"] for each in runbox("show", "1")["warnings"]] == ["clip-unreadable"]


def test_compare_and_drift(runbox):
    compared = runbox("compare", "g/gap/1", "poppy")
    assert (
        compared["delta"].items()
        >= {"measured": 26.125, "claimed": None, "frames": 0, "events": {"land": 0, "jump": 0}}.items()
    )
    assert compared["first_divergence"] == 53
    assert compared["changes"]["Measures"][0]["name"] == "measured"
    assert "first differ at tick 53" in runbox.text("compare", "1", "2")
    assert [(run["key"], run["drift"], run["drift_pct"]) for run in runbox("drift")["runs"]] == [("g/gap/1", 20, 25)]


def test_refusals_give_the_cause(runbox, project):
    assert {"g/gap/1", "h/gap/3"} <= set(runbox.refusal("show", "stock").split())
    assert "No run" in runbox.refusal("show", "nothing")
    assert "different input" in runbox.refusal("compare", "1", "3")
    assert "different input" in runbox.refusal("open", "--a", "1", "--b", "3")
    assert "Did you mean `runbox list`" in runbox.refusal("lst")
    assert "is not a folder" in runbox.bare("list", "--root", project / "missing")[2]
    assert "Options come after" in runbox.bare("--json", "list")[2]
    write_run(project, "g/gap/bad", frames=None)
    assert 'lacks "frames"' in runbox.refusal("show", "bad")
    assert 'lacks "frames"' in runbox("list")["problems"][0]["message"]


def test_every_way_to_name_the_output(runbox, project, tmp_path, monkeypatch):
    def count(*options):
        return len(json.loads(runbox.bare("list", "--json", *options)[1])["runs"])

    monkeypatch.chdir(project / ".harness-out/g")
    assert (count(), count("--root", project / ".harness-out")) == (3, 3)
    monkeypatch.chdir(tmp_path)
    assert "--root" in runbox.bare("list")[2]
    captures = (project / ".harness-out").rename(tmp_path / "captures")
    assert (count("--root", captures), count("--root", project, "--out", captures), count("--root", project)) == (
        3,
        3,
        0,
    )


def test_a_game_setting_is_stored_and_used(runbox):
    runbox("game", "g", "--capture-start", "stride", "--tick-rate", "50")
    assert runbox("show", "poppy").items() >= {"capture_start": 3, "tick_rate": 50}.items()
    assert runbox("game", "g", "--tick-rate", "auto") == {"game": "g", "tick_rate": None, "capture_start": "stride"}


def test_a_bug_is_logged_and_is_no_traceback(runbox, monkeypatch, home):
    monkeypatch.setattr(runs, "print_table", lambda *_, **__: 1 / 0)
    code, _, err = runbox.bare("list", "--root", runbox.project)
    log = home / "log/errors.log"
    assert (code, str(log) in err, "Traceback" in err) == (2, True, False)
    assert "ZeroDivisionError" in log.read_text()


def test_commands_do_not_import_qt(project):
    script = "import sys; from runbox_desktop.__main__ import main; sys.exit(main() or 'PySide6' in sys.modules)"
    subprocess.run(
        [sys.executable, "-c", script, "compare", "1", "2", "--root", project], check=True, capture_output=True
    )


def test_each_command_wins_over_a_folder_of_its_name(runbox, tmp_path, monkeypatch):
    (tmp_path / "list").mkdir()
    monkeypatch.chdir(tmp_path)
    assert runbox("list")["problems"] == []


def test_drift_takes_a_game(runbox, project):
    for key in ("g/s/1", "h/s/1"):
        write_run(project, key, claims={"reach": 140})
    assert [each["key"] for each in runbox("drift", "h")["runs"]] == ["h/s/1"]
