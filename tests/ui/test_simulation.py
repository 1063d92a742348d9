import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from runbox_desktop.sources.simulation.figures import bin_edges
from runbox_desktop.sources.simulation.places import batch_key
from runbox_desktop.ui.sources.simulation.consent import ConsentDialog, StartDialog
from tests import kit
from tests.kit import write_run

ADAPTER = """
import json, pathlib, sys, time
bonus = int(sys.argv[1]) + pathlib.Path("patched").exists()
pathlib.Path("ran").touch()
for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "simulation.start":
        luck, step, gold = sum(request["params"]["seed"].encode()) % 7, 0, 0
        while pathlib.Path("hold").exists() and request["params"]["strategy"] == "slow":
            time.sleep(0.02)
        if request["params"]["strategy"] == "broken":
            sys.exit("no such level")
    else:
        step, gold = step + 1, gold + luck + bonus * (step >= 2)
    seen = {"done": step == 4, "state_hash": f"{step}:{gold}", "outcome": "rich" if gold > 12 else "poor"}
    seen |= {"actions": [{"id": "dig"}], "metrics": {"gold": gold, "luck": luck, "dust": luck / 10 + 0.3 - luck / 10}}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": seen}), flush=True)
"""


def configure(project, bonus=0, strategies=("plain",), runs=12):
    (project / "adapter.py").write_text(ADAPTER)
    (project / "bridge.json").write_text(
        json.dumps({"command": sys.executable, "args": ["-S", "adapter.py", str(bonus)], "cwd": "."})
    )
    named = [{"name": name, "policy": "random"} for name in strategies]
    (project / "simulation.json").write_text(
        json.dumps({"version": 1, "seed": 5, "runs": runs, "max_steps": 9, "workers": 2, "strategies": named})
    )


def simulate(runbox, label, **how):
    configure(runbox.project, **how)
    files = ("--config", runbox.project / "simulation.json", "--driver-config", runbox.project / "bridge.json")
    return Path(
        json.loads(runbox.bare("simulate", *files, "--label", label, "--json", "--root", runbox.project)[1])[
            "batch_dir"
        ]
    )


def click_game(app, number):
    tabs = app.batches
    app.drawer.setCurrentWidget(tabs.pages["Games"])
    index = tabs.games.model().index([each.number for each in tabs.games.rows].index(number), 0)
    tabs.games.scrollTo(index)
    app.click(tabs.games.viewport(), tabs.games.visualRect(index).center())


@pytest.fixture
def pair(launch, runbox, project):
    simulate(runbox, "before")
    simulate(runbox, "after", bonus=1)
    (project / "ran").unlink()
    app = launch()
    app.until(lambda: app.labels == ["before", "after"])
    app.settle()
    return app


@pytest.mark.slow
def test_a_batch_is_started_watched_cancelled_and_resumed(launch, project):
    configure(project, strategies=("plain", "slow", "broken"))
    (project / "hold").touch()
    app = launch()
    app.press("Ctrl+R")
    dialog = app.window.findChild(StartDialog)
    assert ("adapter.py 0" in dialog.about.text(), (project / "ran").exists()) == (True, False)
    app.click(dialog.ok)
    app.until(lambda: app.batches)
    tabs = app.batches
    app.until(lambda: tabs.cancel.isVisible() and "1 failed" in tabs.tally.text())
    app.click(tabs.cancel)
    app.until(tabs.resume.isVisible)
    (project / "hold").unlink()
    app.click(tabs.resume)
    app.until(lambda: "8 of 12 completed, 4 failed" in tabs.tally.text() and app.slots.b.passed)
    assert ["no such level" in (each.reason or "") for each in tabs.games.rows[:5]] == [True] * 4 + [False]


@pytest.mark.slow
def test_two_batches_are_compared_by_seed_and_judged_without_running_anything(pair, project, runbox):
    found = {each.name: each for each in pair.batches.differences.rows}
    assert (found["gold"].estimate, found["gold"].pairs, found["luck"].reading) == ((2, 2, 2), 12, "within the noise")
    assert "noise" in pair.deltas
    pair.choose("b")
    assert [(each["label"], each["run"]) for each in runbox("verdict", "list")["verdicts"]] == [("after", "present")]
    assert not (project / "ran").exists()


@pytest.mark.slow
def test_two_episodes_are_stepped_to_their_first_divergence(pair):
    click_game(pair, 3)
    pair.until(lambda: pair.labels == ["plain 3 · before", "plain 3 · after"])
    pair.canvas.setFocus()
    pair.press("E")
    assert (pair.player.showing.tick, "first differ at step 3" in pair.deltas) == (3, True)
    pair.click(pair.batches.back)
    assert pair.labels == ["before", "after"]


@pytest.mark.slow
def test_a_game_without_a_trace_is_recorded_after_its_command_is_shown(launch, runbox, project):
    simulate(runbox, "only")
    (project / "ran").unlink()
    (project / "patched").touch()
    app = launch()
    app.until(lambda: app.slots.b)
    click_game(app, 11)
    app.until(lambda: app.window.findChild(ConsentDialog))
    dialog = app.window.findChild(ConsentDialog)
    assert ("adapter.py 0" in dialog.about.text(), (project / "ran").exists()) == (True, False)
    app.click(dialog.ok)
    app.until(lambda: app.labels[1] == "plain 11 · only")
    assert (app.slots.b.frames, app.canvas.renderer.captions[1].alarm) == (4, "ends differently")


def test_quitting_during_a_batch_leaves_it_resumable(launch, project):
    configure(project, strategies=("plain", "slow"))
    (project / "hold").touch()
    app = launch()
    app.press("Ctrl+R")
    app.click(app.window.findChild(StartDialog).ok)
    app.until(lambda: (tabs := app.batches) and tabs.cancel.isVisible())
    app.close()
    again = launch()
    again.until(lambda: [run.status for run in again.session.catalog.runs.values()] == ["interrupted"])
    kit.remove(project / ".runbox")
    again.until(lambda: not again.listed())


@pytest.mark.parametrize("count", [1, 9, 45, 90])
def test_a_flat_stretch_of_whole_numbers_is_drawn_flat(count):
    values = list(range(59, 59 + count))
    assert len(set(np.histogram(values, bin_edges(values))[0][: -1 if count % 2 and count > 30 else None])) == 1


def test_the_bridge_that_a_simulation_names_is_the_one_that_is_offered(launch, project):
    configure(project)
    (project / "other.json").write_text((project / "bridge.json").read_text().replace('"0"', '"7"'))
    named = json.loads((project / "simulation.json").read_text()) | {"driver_config": "other.json"}
    (project / "simulation.json").write_text(json.dumps(named))
    app = launch()
    app.press("Ctrl+R")
    dialog = app.window.findChild(StartDialog)
    assert "adapter.py 7" in dialog.about.text()
    dialog.reject()


@pytest.mark.slow
def test_the_command_line_takes_batches_and_episodes(runbox, project):
    write_run(project, "g/s/run")
    simulate(runbox, "before")
    simulate(runbox, "after", bonus=3)
    assert (list(runbox("list")), len(runbox("list")["runs"])) == (["runs", "problems"], 1)
    items = runbox("list", "--all")["items"]
    assert Counter(each["kind"] for each in items) == {"run": 1, "batch": 2, "episode": 24}
    keys = {each["label"]: each["key"] for each in items}
    a, b = keys["plain 3 · before"], keys["plain 3 · after"]
    assert {"key": a, "kind": "episode", "label": "plain 3 · before", "parent": keys["before"]} in items

    runbox("verdict", "prefer", "after", "before")
    (liked,) = runbox("preferred")["runs"]
    shown = runbox("show", liked["key"])
    assert (shown["kind"], shown["verdict"], shown["facts"]["Batch"][0][1][:8]) == ("batch", "liked", "12 of 12")
    assert "12 of 12 completed" in runbox.text("show", "after")
    gold = next(row for row in runbox("compare", "before", "after")["changes"]["plain"] if "gold" in row["name"])
    assert (float(gold["difference"]), gold["changed"]) == (6, True)

    assert runbox("show", a)["parent"] == keys["before"]
    assert {row["name"]: row["difference"] for row in runbox("compare", a, b)["changes"][""]}["gold"] == "+6"
    assert "A verdict is for whole batches" in runbox.refusal("verdict", "set", a, "liked")
    assert "can't be compared" in runbox.refusal("compare", a, "after")
    assert "not a run" in runbox.refusal("check", "after")
    for trace in project.rglob("trace-*.json"):
        trace.unlink()
    unrecorded = runbox("compare", a, keys["plain 4 · before"])
    assert (unrecorded["delta"]["frames"], unrecorded["delta"]["events"], unrecorded["cautions"]) == (None, {}, [])
    assert [row["difference"] for row in unrecorded["changes"]["Set-up"]] == ["—"]


@pytest.mark.slow
def test_episodes_that_are_opened_by_key_are_recorded_once_that_is_allowed(runbox, launch):
    simulate(runbox, "only")
    a, b = (each["key"] for each in runbox("list", "--all")["items"][-2:])
    for trace in runbox.project.rglob("trace-*.json"):
        trace.unlink()
    app = launch(a=a, b=b)
    app.until(lambda: app.window.findChild(ConsentDialog))
    assert [run.frames for run in app.slots.pair] == [0, 0]
    app.window.findChild(ConsentDialog).accept()
    app.until(lambda: [run.frames for run in app.slots.pair] == [4, 4])
    assert app.labels == ["plain 10 · only", "plain 11 · only"]


@pytest.mark.slow
def test_the_batches_change_sides_with_their_games(pair):
    click_game(pair, 3)
    pair.until(lambda: pair.labels == ["plain 3 · before", "plain 3 · after"])
    pair.slots.swap()
    pair.click(pair.batches.back)
    assert pair.labels == ["after", "before"]


@pytest.mark.slow
def test_games_that_come_late_do_not_replace_what_was_loaded_meanwhile(pair):
    pair.batches.games.chosen.emit(pair.slots.b.batch.episodes[3])
    pair.slots.set_pair(None, pair.slots.a)
    assert pair.batches.simulations.is_fetching
    pair.until(lambda: not pair.batches.simulations.is_fetching)
    assert pair.labels == [None, "before"]


@pytest.mark.parametrize("title", ["Resume", "Record This Game"])
def test_a_command_that_is_edited_after_it_was_shown_is_not_run(launch, runbox, project, title):
    state = simulate(runbox, "only") / "state.json"
    journal = json.loads(state.read_text()) | {"finished": False}
    state.write_text(json.dumps(journal))
    (project / "ran").unlink()
    app = launch(b=batch_key(state.parent.name))
    app.until(lambda: app.slots.b)
    if title == "Resume":
        app.batches.resume.click()
    else:
        click_game(app, 11)
    app.until(lambda: app.window.findChild(ConsentDialog))
    configure(project, bonus=9)
    journal["bridge"]["args"][-1] = "9"
    state.write_text(json.dumps(journal))
    app.window.findChild(ConsentDialog).accept()
    app.until(lambda: "changed since it was shown" in app.notices)
    assert not (project / "ran").exists()


@pytest.mark.slow
def test_an_agreement_outlasts_the_window(launch, runbox):
    simulate(runbox, "only")
    app = launch()
    app.until(lambda: app.slots.b)
    click_game(app, 11)
    app.until(lambda: app.window.findChild(ConsentDialog))
    app.window.findChild(ConsentDialog).accept()
    app.until(lambda: app.labels[1] == "plain 11 · only" and app.session.preferences.jobs.idle)
    app.click(app.batches.back)
    app.close()
    again = launch()
    again.until(lambda: again.slots.b)
    click_game(again, 10)
    again.until(lambda: again.labels[1] == "plain 10 · only")
    assert again.window.findChild(ConsentDialog) is None
