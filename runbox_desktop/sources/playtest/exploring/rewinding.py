"""Playing pieces of many tapes in one process, by going back to bookmarks."""

from collections.abc import Iterator, Mapping, Sequence

from runbox_desktop.games.linked.inputs import changes_of
from runbox_desktop.games.protocol import POINTER_AT, POINTER_BY, InputChange
from runbox_desktop.games.tape import Tape
from runbox_desktop.sources.playtest.exploring.stepping import OpenGame, TrackRow, changes_between


class Rewinder:
    """Plays pieces of tapes in one open game, each from the bookmark that was made at its first tick."""

    def __init__(self, game: OpenGame, tape: Tape) -> None:
        """`tape` is what the game has played so far."""
        self._game = game
        self._held = _held_before(changes_of(tape), game.ticks)

    def play_from(self, bookmark: int, tape: Tape, begin: int, stride: int) -> Iterator[Sequence[TrackRow]]:
        """Yields the rows of so many ticks at a time, up to the tape's end or the game's."""
        changes = changes_of(_from_tick(tape, begin - 1))
        self._go_back(bookmark, _held_before(changes, begin))
        for first in range(begin, tape.ticks, stride):
            if self._game.has_ended:
                return
            own = changes_between(changes, first, first + stride)
            self._held = _held_before(own, first + stride, self._held)
            later = self._game.ticks - first
            yield self._game.play(stride, [each.model_copy(update={"tick": each.tick + later}) for each in own]).rows

    def _go_back(self, bookmark: int, held: Mapping[str, float]) -> None:
        """Three ticks are played and undone. In the first, the inputs become those that were held at the bookmark,
        which the game may take for new presses. In the second, a moving platform has the speed of its leap back. In the
        third, the engine works out anew what the player touches.
        """
        names = [name for name in {**self._held, **held} if self._held.get(name, 0) != held.get(name, 0)]
        changes = [InputChange(tick=self._game.ticks, name=name, strength=held.get(name, 0)) for name in names]
        self._held = dict(held)
        for own in (changes, [], []):
            self._game.go_back(bookmark)
            if not self._game.has_ended:
                self._game.play(1, own)
        self._game.go_back(bookmark)


def _held_before(
    changes: Sequence[InputChange], tick: int, held: Mapping[str, float] | None = None
) -> dict[str, float]:
    """The strength of each input."""
    strengths = dict(held or {})
    for change in changes:
        if change.tick < tick and change.name not in (POINTER_AT, POINTER_BY):
            strengths[change.name] = change.strength
    return strengths


def _from_tick(tape: Tape, tick: int) -> Tape:
    """Without what is over by then, so that a try costs the same at the end of a long way."""
    return tape._replace(
        holds={name: [each for each in own if each.release > tick] for name, own in tape.holds.items()},
        pointer_at=[each for each in tape.pointer_at if each.tick > tick],
        pointer_by=[each for each in tape.pointer_by if each.tick > tick],
    )
