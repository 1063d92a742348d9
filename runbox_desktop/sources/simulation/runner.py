"""Starting a batch, and playing what is left of one."""

import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.core.text import excerpt
from runbox_desktop.games.adapter import limits
from runbox_desktop.games.adapter.adapter import AdapterLaunch, launching
from runbox_desktop.games.adapter.bridge import load_bridge
from runbox_desktop.games.adapter.protocol import Fault
from runbox_desktop.sources.simulation import results, summary
from runbox_desktop.sources.simulation.config import AdapterCommand, Plan, SimulationConfig
from runbox_desktop.sources.simulation.journal import Journal, read_journal, write_journal
from runbox_desktop.sources.simulation.places import simulations_folder
from runbox_desktop.sources.simulation.policies import seed_of, strategy_of
from runbox_desktop.sources.simulation.records import Episode
from runbox_desktop.sources.simulation.reuse import Leak, check_reuse
from runbox_desktop.sources.simulation.traces import trace_path
from runbox_desktop.sources.simulation.workers import Sitting
from runbox_desktop.system.documents import Json, despite_readers, write_object, writing_in
from runbox_desktop.system.files import replacing
from runbox_desktop.system.runner_lock import running


def start(plan: Plan, project_folder: Path, label: str | None, check_cancelled: Callable[[], None]) -> Path:
    """Probe the adapter, and make the batch's folder. `play` does the rest."""
    with launching(plan.bridge, check_cancelled) as launch:
        _probe(launch, plan.settings)
        if plan.reuses_process:
            check_reuse(launch, plan.settings)
    now = datetime.now(UTC)
    folder = simulations_folder(project_folder) / f"{now:%Y%m%d-%H%M%S}-{now:%f}-{uuid.uuid4().hex[:4]}"
    with writing_in(folder.parent):
        folder.mkdir(parents=True)
        config, bridge, file = plan
        label = whole_characters(label or "") or None
        write_journal(
            folder, Journal(version=1, label=label, started_at=now, config=config, bridge=bridge, bridge_file=file)
        )
    return folder


def play(
    batch_dir: Path,
    check_cancelled: Callable[[], None],
    progress: Callable[[float], None],
    driver: Path | None = None,
    agreed: AdapterCommand | None = None,
) -> Json:
    """Play the unfinished games, and give the summary. `driver` is where the batch's bridge is, if it has moved.

    What `check_cancelled` raises is passed on, once the batch has its summary and can be resumed.
    """
    # Before the lock, so that a folder that is no batch gets no lock files.
    read_journal(batch_dir)
    summary.check_version(batch_dir)
    with writing_in(batch_dir), running(batch_dir):
        journal = read_journal(batch_dir)
        if journal.finished:
            return _write_summary(batch_dir, journal)
        journal.plan.check_agreed(agreed)
        _check_bridge(journal.plan, driver or journal.plan.bridge_file)
        return _play_sitting(batch_dir, journal, check_cancelled, progress)


def _play_sitting(
    folder: Path, journal: Journal, check_cancelled: Callable[[], None], progress: Callable[[float], None]
) -> Json:
    plan = journal.plan
    began = time.monotonic()
    played_earlier = _reopen(folder, plan.runs)
    sitting = Sitting(folder, plan, played_earlier, check_cancelled)

    def close(reason: str, kept: bytes) -> Json:
        """Each game without a result gets a row with this reason. `kept` has a 1 for each row that must stay."""
        _rewrite(folder, lambda: _closing_rows(folder, plan.settings, kept, reason))
        journal.duration_ms += round((time.monotonic() - began) * 1000)
        has_gaps = any(map(results.is_unfinished, results.read_episodes(folder, plan.runs)))
        journal.finished = sitting.trusted and not has_gaps
        report = _write_summary(folder, journal)
        write_journal(folder, journal)
        return report

    try:
        sitting.play(progress)
    except Leak:
        # Games of earlier sittings came from the same adapter, so none is kept.
        close(results.LEAKED, bytes(plan.runs))
        raise
    except (Refusal, OSError):
        raise
    except BaseException:
        # Each front end has its own exception for cancelling.
        close(results.CANCELLED, played_earlier)
        raise
    return close(results.OUT_OF_TIME, played_earlier)


def _probe(launch: AdapterLaunch, settings: SimulationConfig) -> None:
    with closing(launch()) as adapter:
        try:
            adapter.start(seed_of(settings, 0), strategy_of(settings, 0).name, settings.max_steps)
        except Fault as fault:
            cause = f"The probe failed, so no batch was started. Fix the adapter or its bridge. {fault}"
            raise Refusal(adapter.last_words(cause)) from fault


def _check_bridge(plan: Plan, file: Path) -> None:
    then, now = plan.bridge.model_dump(), load_bridge(file).model_dump()
    if changes := [
        f"{key} is {excerpt(now[key])}, and was {excerpt(then[key])}" for key in then if then[key] != now[key]
    ]:
        raise Refusal(
            f"The bridge {file} has changed since the batch began: {'; '.join(changes)}. "
            "Put it back, or start a new batch."
        )


def _reopen(folder: Path, runs: int) -> bytes:
    """Drop stand-ins, a half-written row and the summary. Gives a 1 for each game that is played."""
    finished = bytearray(runs)

    def played() -> Iterator[Episode]:
        for episode in results.read_episodes(folder, runs):
            if not results.is_unfinished(episode):
                finished[episode.number] = 1
                yield episode

    _rewrite(folder, played)
    (folder / summary.NAME).unlink(missing_ok=True)
    return bytes(finished)


def _closing_rows(folder: Path, settings: SimulationConfig, earlier: bytes, reason: str) -> Iterator[Episode]:
    """A row for every game, by number. The action limit cuts by number too, so the workers don't decide where."""
    actions = 0
    for number, episode in enumerate(results.by_number(folder, settings.runs)):
        if episode and not earlier[number]:
            actions += episode.steps
            if reason != results.LEAKED and actions > limits.BATCH_ACTIONS:
                reason = results.OUT_OF_ACTIONS
            if reason in (results.LEAKED, results.OUT_OF_ACTIONS):
                episode = None
                trace_path(folder, number).unlink(missing_ok=True)
        yield episode or Episode(
            number, strategy_of(settings, number).name, seed_of(settings, number), "failed", 0, None, {}, reason
        )


def _rewrite(folder: Path, episodes: Callable[[], Iterator[Episode]]) -> None:
    def attempt() -> None:
        with replacing(folder / results.NAME) as scratch:
            results.write_rows(scratch, episodes())

    despite_readers(attempt)


def _write_summary(folder: Path, journal: Journal) -> Json:
    names = (each.name for each in journal.plan.settings.strategies)
    report = summary.summarise(results.read_episodes(folder, journal.plan.runs), names, journal.duration_ms)
    write_object(folder / summary.NAME, report)
    return report
