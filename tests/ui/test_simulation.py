import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from runbox_desktop.simulation.figures import bin_edges
from runbox_desktop.ui.simulation.consent import ConsentDialog, StartDialog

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
    tabs = app.window.panes.drawer.batches
    app.window.panes.drawer.setCurrentWidget(tabs.pages["Games"])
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


def test_a_batch_is_started_watched_cancelled_and_resumed(launch, project):
    configure(project, strategies=("plain", "slow", "broken"))
    (project / "hold").touch()
    app = launch()
    app.press("Ctrl+R")
    dialog = app.window.findChild(StartDialog)
    assert ("adapter.py 0" in dialog.about.text(), (project / "ran").exists()) == (True, False)
    app.click(dialog.ok)
    app.until(lambda: app.window.panes.drawer.batches)
    tabs = app.window.panes.drawer.batches
    app.until(lambda: tabs.cancel.isVisible() and "1 failed" in tabs.tally.text())
    app.click(tabs.cancel)
    app.until(tabs.resume.isVisible)
    (project / "hold").unlink()
    app.click(tabs.resume)
    app.until(lambda: "8 of 12 completed, 4 failed" in tabs.tally.text() and app.slots.b.passed)
    assert ["no such level" in (each.reason or "") for each in tabs.games.rows[:5]] == [True] * 4 + [False]


def test_two_batches_are_compared_by_seed_and_judged_without_running_anything(pair, project, runbox):
    found = {each.name: each for each in pair.window.panes.drawer.batches.differences.rows}
    assert (found["gold"].estimate, found["gold"].pairs, found["luck"].reading) == ((2, 2, 2), 12, "within the noise")
    assert "noise" in pair.window.panes.deltas.toPlainText()
    pair.click(pair.window.panes.verdict.choices["b"])
    assert [(each["label"], each["run"]) for each in runbox("verdict", "list")["verdicts"]] == [("after", "present")]
    assert not (project / "ran").exists()


def test_two_episodes_are_stepped_to_their_first_divergence(pair):
    click_game(pair, 3)
    pair.until(lambda: pair.labels == ["plain 3 · before", "plain 3 · after"])
    pair.canvas.setFocus()
    pair.press("E")
    assert (pair.bay.showing.tick, "first differ at step 3" in pair.window.panes.deltas.toPlainText()) == (3, True)
    pair.click(pair.window.panes.drawer.batches.back)
    assert pair.labels == ["before", "after"]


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
    assert (app.slots.b.frames, app.canvas.stage.captions[1].alarm) == (4, "ends differently")


def test_quitting_during_a_batch_leaves_it_resumable(launch, project):
    configure(project, strategies=("plain", "slow"))
    (project / "hold").touch()
    app = launch()
    app.press("Ctrl+R")
    app.click(app.window.findChild(StartDialog).ok)
    app.until(lambda: (tabs := app.window.panes.drawer.batches) and tabs.cancel.isVisible())
    app.close()
    again = launch()
    again.until(lambda: [run.status for run in again.session.catalog.runs.values()] == ["interrupted"])
    shutil.rmtree(project / ".runbox")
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
