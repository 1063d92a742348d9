"""summary.json: a batch's counts, outcomes and metrics."""

from collections.abc import Iterable
from pathlib import Path

from runbox_desktop.games.adapter import limits
from runbox_desktop.sources.simulation.records import Episode
from runbox_desktop.system.documents import Json, Stored, read_object

NAME = "summary.json"
VERSION = 1
_STATUSES = ("completed", "failed", "truncated")


def summarise(episodes: Iterable[Episode], names: Iterable[str], duration_ms: int) -> Json:
    """Episodes come by number, so that neither the sums nor the names under `other` depend on the workers."""
    strategies: Json = {name: {**dict.fromkeys(_STATUSES, 0), "outcomes": {}, "metrics": {}} for name in names}
    actions = 0
    for episode in episodes:
        if (tally := strategies.get(episode.strategy)) is None:
            continue
        tally[episode.status] += 1
        actions += episode.steps
        if episode.status == "completed":
            _add(episode, tally["outcomes"], tally["metrics"])
    for tally in strategies.values():
        for metric in tally["metrics"].values():
            metric["mean"] = min(max(metric.pop("sum") / metric["count"], metric["min"]), metric["max"])
    counts = {status: sum(tally[status] for tally in strategies.values()) for status in _STATUSES}
    return {
        "version": VERSION,
        **counts,
        "total_actions": actions,
        "duration_ms": duration_ms,
        "strategies": strategies,
    }


def read_summary(folder: Path) -> Json:
    return read_object(folder / NAME, "Resume the batch, which writes it again.")


def check_version(folder: Path) -> None:
    if (folder / NAME).exists():
        Stored.read(folder / NAME, "Delete it; a resume writes it again.")


def _add(episode: Episode, outcomes: Json, metrics: Json) -> None:
    outcome = _name_in(outcomes, episode.outcome or "unspecified", limits.OUTCOMES)
    outcomes[outcome] = outcomes.get(outcome, 0) + 1
    for name, value in episode.metrics.items():
        metric = metrics.setdefault(
            _name_in(metrics, name, limits.METRICS), {"count": 0, "min": value, "max": value, "sum": 0}
        )
        metric["count"] += 1
        metric["sum"] += value
        metric["min"], metric["max"] = min(metric["min"], value), max(metric["max"], value)


def _name_in(known: Json, name: str, most: int) -> str:
    return name if name in known or len(known) < most else "other"
