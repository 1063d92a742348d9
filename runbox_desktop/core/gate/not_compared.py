"""What two runs hold that the gate does not compare, so that `same` claims no more than was looked at."""

from collections.abc import Collection, Iterator

from runbox_desktop.core.comparing.divergence import alike
from runbox_desktop.core.gate.feel import Feel
from runbox_desktop.core.gate.tolerances import Tolerances
from runbox_desktop.core.gate.track_changes import empty_columns, filled_tracks
from runbox_desktop.core.runs.events import NOTE, fold
from runbox_desktop.core.runs.extras import NOTES_FIELD, own_tuning_in
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import scalar, some_of

_ACCOUNTED_FOR = {fold(name) for name in ("metrics", "measures", "own_tuning", "source", NOTES_FIELD)}
"""The optional fields that are compared in another form, or that only say how the run was recorded."""


def not_compared(approved: Feel, now: Feel, tolerances: Tolerances, given: Collection[str] = ()) -> list[str]:
    """Each is a phrase to follow "Not compared:". `given` are the parameters whose values runbox hands the harness."""
    known_tracks = {*filled_tracks(approved.tracks), *empty_columns(approved.tracks)}
    lists = {
        "the game's own values of {}: the harness is given them, and states none of its own": _unstated(
            approved.run, now.run, given
        ),
        "the game with the values in its code, which are not the approved ones: {}": _unapplied(
            approved.run, now.run, given
        ),
        "{}, left out when the run was approved": list(tolerances.ignored),
        "tracks that the approved run lacks: {}": [
            name for name in filled_tracks(now.tracks) if name not in known_tracks
        ],
        "measures that the approved run lacks: {}": [name for name in now.measures if name not in approved.measures],
        "measures that have no value in either run: {}": [
            name
            for name, measure in now.measures.items()
            if name in approved.measures and measure.value is None and approved.measures[name].value is None
        ],
        "these fields of result.json, which differ: {}": list(_differing_fields(approved.run, now.run)),
    }
    phrases = [phrase.format(some_of(names)) for phrase, names in lists.items() if names]
    runs = approved.run, now.run
    if any(event.name == NOTE for run in runs for event in run.events):
        phrases.append(f"events called “{NOTE}”")
    if any(run.clip or run.sound for run in runs):
        phrases.append("pictures and sound")
    return phrases


def _unstated(approved: Run, now: Run, given: Collection[str]) -> list[str]:
    before, after = own_tuning_in(approved.unknown), own_tuning_in(now.unknown)

    def is_compared(name: str) -> bool:
        return name in after and (name in before or alike(after[name], approved.tuning.get(name), 0))

    return [name for name in given if not is_compared(name)]


def _unapplied(approved: Run, now: Run, given: Collection[str]) -> list[str]:
    own = own_tuning_in(now.unknown)
    return [
        f"{name} is {scalar(own[name])} for {scalar(approved.tuning[name])}"
        for name in given
        if name in own and name in approved.tuning and not alike(own[name], approved.tuning[name], 0)
    ]


def _differing_fields(approved: Run, now: Run) -> Iterator[str]:
    for name in ("tuning", "claims", "counts"):
        if not alike(dict(getattr(approved, name)), dict(getattr(now, name))):
            yield name
    for name in ("seed", "claimed", "reason"):
        if not alike(getattr(approved, name), getattr(now, name)):
            yield name
    for name in {**approved.unknown, **now.unknown}:
        if fold(name) not in _ACCOUNTED_FOR and not alike(approved.unknown.get(name), now.unknown.get(name)):
            yield name
