"""Simulations, for every front end.

A batch runs the command that is stored in its folder, which anyone may have written. So `play` and `record_trace`
are told which command was `agreed` to, and run no other. It is None when a person has typed the runbox command.
"""

import json
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from runbox_desktop.games.adapter.bridge import load_bridge
from runbox_desktop.services.projects.project import Project
from runbox_desktop.sources.simulation import journal, results, runner, traces
from runbox_desktop.sources.simulation.config import AdapterCommand, Plan
from runbox_desktop.sources.simulation.config import load_plan as load_plan
from runbox_desktop.sources.simulation.config import usual_bridge as usual_bridge
from runbox_desktop.sources.simulation.records import Trace
from runbox_desktop.sources.simulation.replay import Replay, replay
from runbox_desktop.sources.simulation.summary import read_summary as read_summary
from runbox_desktop.sources.simulation.traces import read_trace as read_trace
from runbox_desktop.system.documents import Json

CheckCancelled = Callable[[], None]


def purpose_of(adapter: AdapterCommand) -> str:
    """The name under which an agreement is stored. Each command has its own, as batches of several are compared."""
    return f"simulate {json.dumps(adapter)}"


def begin(project: Project, plan: Plan, label: str | None, check_cancelled: CheckCancelled) -> Path:
    """Tries the adapter on one game, and returns the new batch's folder."""
    return runner.start(plan, project.folder, label, check_cancelled)


def play(
    folder: Path,
    check_cancelled: CheckCancelled,
    progress: Callable[[float], None],
    *,
    agreed: AdapterCommand | None,
    driver: Path | None = None,
) -> Json:
    """Plays the games that are left, and returns the summary."""
    return runner.play(folder, check_cancelled, progress, driver, agreed)


def record_trace(folder: Path, number: int, check_cancelled: CheckCancelled, *, agreed: AdapterCommand | None) -> Trace:
    """Plays one game again from its seed, and keeps each step."""
    return traces.record_trace(folder, number, check_cancelled, agreed)


def replay_trace(trace_file: Path, bridge_file: Path, check_cancelled: CheckCancelled) -> Replay:
    return replay(trace_file, load_bridge(bridge_file), check_cancelled)


def batch_folder(named: Path) -> Path:
    """A batch is named by its folder or by its state.json."""
    path = Path(os.path.abspath(named))
    return path.parent if path.name == journal.NAME else path


def state_file(folder: Path) -> Path:
    return folder / journal.NAME


def is_finished(folder: Path) -> bool:
    return journal.read_journal(folder).finished


def reasons_in(folder: Path, games: int) -> Counter[str]:
    """Why games were not completed, by the first line of each reason."""
    return Counter(each.reason.partition("\n")[0] for each in results.read_episodes(folder, games) if each.reason)
