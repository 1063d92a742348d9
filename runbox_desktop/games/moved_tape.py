"""A tape's presses, and the tape with some of them moved."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from runbox_desktop.core.presses.presses import Move, Presses, Timing
from runbox_desktop.games.tape import Hold, Tape


class Retimed(NamedTuple):
    """How a take's tape came from the scenario's. Without moves, it says that none were needed or none helped."""

    taped: Tape
    moves: tuple[Move, ...] = ()
    is_nearest: bool = True
    """False if a timing with fewer ticks moved was left untried."""

    @property
    def fields(self) -> dict[str, Any]:
        """For result.json."""
        return {
            "tape": self.taped.mark,
            "retimed": [move._asdict() for move in self.moves],
            "retimed_nearest": self.is_nearest if self.moves else None,
        }


def presses_of(tape: Tape) -> Presses:
    spans = {name: [_span_of(chain) for chain in _chains(holds)] for name, holds in tape.holds.items()}
    return Presses(spans, tape.first_tick, tape.ticks)


def with_timing(tape: Tape, presses: Presses, timing: Timing) -> Tape:
    by_span = {(press.tick, press.release): by for press, by in zip(presses.all, timing, strict=True)}
    moved: dict[str, list[Hold]] = {}
    for name, holds in tape.holds.items():
        moved[name] = []
        for chain in _chains(holds):
            by = by_span.get(_span_of(chain), 0)
            moved[name] += [Hold(hold.first + by, hold.release + by, hold.strength) for hold in chain]
    return tape._replace(holds=moved)


def _chains(holds: Sequence[Hold]) -> list[list[Hold]]:
    """Holds that touch are one press, as those of a stick whose tilt changes. A tap is a press by itself."""
    chains: list[list[Hold]] = []
    for hold in holds:
        last = chains[-1][-1] if chains else None
        if last and last.first < last.release == hold.first < hold.release:
            chains[-1].append(hold)
        else:
            chains.append([hold])
    return chains


def _span_of(chain: Sequence[Hold]) -> tuple[int, int]:
    return chain[0].first, chain[-1].release
