"""One sitting with the real game: what is in hand, when a change needs a restart, and when a key is a choice.

These hold throughout:
- A value is set on the running game only once replays have shown that to equal a restart. Until then it restarts.
- The game is believed about what is in hand. A choice is for the turn that the game names with the key.
- The two sides of a pair are treated alike, so that nothing but their feel tells them apart.
"""

import queue
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import same
from runbox_desktop.core.verdicts.verdict import Answer
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.live_game import Ended, Heard, LiveGame
from runbox_desktop.games.protocol import Button, InHand, NeedsRestart, Pressed
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.services.by_hand.background import Background
from runbox_desktop.services.by_hand.pairs import Pair, TimeInHand, changes_between
from runbox_desktop.services.by_hand.replays import Replays, another_value
from runbox_desktop.services.by_hand.status import HandStatus
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import scratch_in
from runbox_desktop.system.folders import user_folder

REST_SECONDS = 0.35
"""A slider that has been still for this long has come to rest. Only then does it restart the game."""
_GLANCE_SECONDS = 0.05
_NOTE_SECONDS = 4


class Listener(NamedTuple):
    """Each is called on the session's thread."""

    chose: Callable[[Pair, Answer], object]
    """Store the choice, and then call `saved` or `not_saved`."""
    refused: Callable[[Pair, Refusal], object]
    """This pair can't be judged by hand. The game goes on as it was, if it has been started."""
    changed: Callable[[HandStatus], object] = lambda _: None


class _Turn(NamedTuple):
    take: Take
    pair: Pair | None = None
    side: int = 0

    @property
    def is_blind(self) -> bool:
        return self.pair is not None and self.pair.blind


class HandSession:
    """`run` does all the work. The other public methods may be called from any thread, and return at once."""

    _game: LiveGame
    _replays: Replays
    _watch: Watch

    def __init__(self, harness: Harness, listener: Listener) -> None:
        self.harness = harness
        self.status = HandStatus()
        self.is_linked = False
        self.live: dict[str, bool] = {}
        """For each parameter that has been tried, whether it can be set on the running game."""
        self.swaps_live: bool | None = None
        """The same for the pair."""
        self._listener = listener
        self._calls: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._background = Background(self._calls.put)
        self._ended: Ended | None = None
        self._turns: list[_Turn] = []
        self._turn_in_hand: int | None = None
        """The last that the game has said that it has. There is none during a restart."""
        self._first_turn_of_process = 0
        self._started_with: Take | None = None
        self._pair: Pair | None = None
        self._time_in_hand = TimeInHand()
        self._checked_files: object = None
        """Stands for the game and the tape that were found to play the pair as it was recorded."""
        self._is_saving = False
        self._sliders: Take | None = None
        """Values that wait for the slider to rest, as they need a restart."""
        self._slid_at = 0.0
        self._is_confirmed = True
        """Replays have shown that all which was set on the running game equals a restart."""
        self._note, self._note_until = "", 0.0
        self._label = ""

    def tune(self, take: Take) -> None:
        """Puts these values in hand. The pair stays, and a swap goes back to it."""
        self._calls.put(partial(self._tune, take))

    def compare(self, pair: Pair, side: int = 0) -> None:
        """Starts the scenario with this side in hand, once the game is known to play both runs as they were."""
        self._calls.put(partial(self._compare, pair, side))

    def reveal(self, pair: Pair) -> None:
        """The same runs on the same sides are no longer blind."""
        self._calls.put(partial(self._reveal, pair))

    def drop_pair(self) -> None:
        self._calls.put(self._drop_pair)

    def press(self, button: Button) -> None:
        """A button of our window, which acts on what is in hand now."""
        self._calls.put(lambda: self._press(button, self._turn_in_hand))

    def saved(self) -> None:
        self._calls.put(partial(self._end_saving, is_saved=True))

    def not_saved(self) -> None:
        self._calls.put(partial(self._end_saving, is_saved=False))

    def stop(self) -> None:
        self._calls.put(partial(self._hear, Ended("")))

    def run(self, watch: Watch) -> Ended:
        """Returns when the game ends or `stop` is called, and leaves no process. Raises Refusal."""
        self._watch = watch
        self.harness.prepare(watch)
        with scratch_in(_workplace()) as folder:
            folder.mkdir()
            self._replays = Replays(self.harness, folder / "replays")
            self._game = self.harness.by_hand(folder, lambda heard: self._calls.put(partial(self._hear, heard)))
            with closing(self._game), closing(self._background):
                while self._ended is None:
                    watch.check_cancelled()
                    self._step()
        return self._ended

    def _step(self) -> None:
        with suppress(queue.Empty):
            call = self._calls.get(timeout=_GLANCE_SECONDS)
            call()
        if self._ended:
            return
        self.is_linked = self._game.is_linked
        if self._calls.empty() and time.monotonic() - self._slid_at > REST_SECONDS:
            if self._sliders:
                self._restart(_Turn(self._sliders))
            elif self._background.is_idle and self._turn_in_hand is not None and self.is_linked:
                self._find_out_more()
        self._tell()

    def _tune(self, take: Take) -> None:
        self._sliders = None
        # To keep a blind side in hand, or change it in place, would tell how it differs from these values.
        if not self._turns or self._turns[-1].is_blind:
            self._restart(_Turn(take))
            return
        last = self._turns[-1].take
        changes = changes_between(last, take)
        is_same_play = take.scenario == last.scenario and same(take.seed, last.seed)
        if is_same_play and not changes:
            return
        self._slid_at = time.monotonic()
        if is_same_play and self._can_change and all(self.live.get(name) for name in changes):
            self._is_confirmed = False
            self._change(_Turn(take))
        else:
            self._sliders = take

    def _compare(self, pair: Pair, side: int) -> None:
        self._drop_pair()
        self._sliders = None
        self._checked_files = self._files_now(pair)

        def check(watch: Watch) -> Refusal | None:
            try:
                self._replays.check_as_recorded(pair, watch)
            except Refusal as refusal:
                return refusal
            return None

        def begin(refusal: Refusal | None) -> None:
            if refusal:
                self._say("This pair can't be judged by hand.")
                self._listener.refused(pair, refusal)
                return
            self._pair = pair
            # It restarts even if these values are in hand already, which would tell that they are.
            self._restart(_Turn(pair.takes[side], pair, side))

        self._background.start(check, begin)

    def _reveal(self, pair: Pair) -> None:
        if self._pair is None:
            self._compare(pair, 0)
            return
        hidden = self._pair
        self._turns = [turn._replace(pair=pair) if turn.pair is hidden else turn for turn in self._turns]
        self._pair = pair

    def _drop_pair(self) -> None:
        self._background.drop()
        self._pair = None
        self.swaps_live = None
        self._time_in_hand = TimeInHand()

    def _hear(self, heard: Heard) -> None:
        if isinstance(heard, Ended):
            self._ended = heard
        elif not 0 <= heard.turn < len(self._turns):
            raise Refusal(f"The game named turn {heard.turn}, which it was never given. Update its runbox helper.")
        elif isinstance(heard, Pressed):
            self._press(heard.button, heard.turn)
        elif heard.turn < self._first_turn_of_process:
            return
        elif isinstance(heard, InHand):
            if heard.turn == self._turn_in_hand:
                # It was taken for a game without a helper, and has only now loaded. Nothing has been played yet.
                self._time_in_hand = TimeInHand()
            self._turn_in_hand = heard.turn
            self._time_in_hand.switch(self._side_of(heard.turn), time.monotonic())
        elif isinstance(heard, NeedsRestart):
            self._never_live(changes_between(self._turns[heard.turn - 1].take, self._turns[heard.turn].take))
            if self._turns[heard.turn].pair:
                self.swaps_live = False
            self._restart(self._turns[-1])

    def _press(self, button: Button, turn: int | None) -> None:
        if turn is None:
            return
        if button in ("better", "same"):
            self._choose(button, turn)
        elif turn < self._first_turn_of_process:
            # It was pressed again while the first press was restarting the game.
            return
        elif button == "again":
            self._restart(_Turn(self._sliders) if self._sliders else self._turns[-1])
        else:
            self._swap()

    def _swap(self) -> None:
        pair, last = self._pair, self._turns[-1]
        if pair is None:
            self._say("There is no pair to swap between.")
        elif last.pair is not pair:
            self._restart(_Turn(pair.takes[0], pair, 0))
        else:
            other = _Turn(pair.takes[1 - last.side], pair, 1 - last.side)
            if self.swaps_live and self._can_change:
                self._change(other)
            else:
                self._restart(other)

    def _choose(self, button: Button, turn: int) -> None:
        pair, side = self._pair, self._side_of(turn)
        if self._is_saving:
            return
        if pair is None:
            self._say("There is no pair to choose from.")
        elif side is None:
            self._say("This is neither side. Press F6 first.")
        elif not self._time_in_hand.is_enough(time.monotonic()):
            self._say("Play each side for a second first.")
        elif self._files_now(pair) != self._checked_files:
            self._say("Not saved, as the game's files have changed. Play both sides again.")
            self._compare(pair, side)
        else:
            self._is_saving = True
            answers: tuple[Answer, Answer] = ("a", "b")
            self._listener.chose(pair, "tie" if button == "same" else answers[side])

    def _files_now(self, pair: Pair) -> object:
        return self.harness.fingerprint(), self.harness.tape_mark(pair.takes[0].scenario)

    def _end_saving(self, *, is_saved: bool) -> None:
        if not self._is_saving:
            return
        self._is_saving = False
        self._say("Saved." if is_saved else "Not saved.")
        if is_saved:
            # Another choice needs another go with each side, so a key that is pressed twice is one choice.
            self._time_in_hand = TimeInHand()
            self._time_in_hand.switch(self._side_of(self._turn_in_hand), time.monotonic())

    def _side_of(self, turn: int | None) -> int | None:
        """None unless this turn is a side of the present pair."""
        if turn is None or self._pair is None or self._turns[turn].pair is not self._pair:
            return None
        return self._turns[turn].side

    @property
    def _can_change(self) -> bool:
        return self._turn_in_hand is not None and self._game.is_linked

    def _change(self, turn: _Turn) -> None:
        changes = changes_between(self._turns[-1].take, turn.take)
        self._sliders = None
        self._turns.append(turn)
        self._label = self._status_of(len(self._turns) - 1).label
        self._game.change(changes, len(self._turns) - 1, self._label)

    def _restart(self, turn: _Turn) -> None:
        self._sliders = None
        self._turn_in_hand = None
        self._time_in_hand.switch(None, time.monotonic())
        self._first_turn_of_process = len(self._turns)
        self._turns.append(turn)
        self._started_with = turn.take
        self._is_confirmed = True
        self._tell()
        self._label = self._status_of(self._first_turn_of_process).label
        self._game.start(turn.take, self._first_turn_of_process, self._label, self._watch)

    def _find_out_more(self) -> None:
        """Starts the replays that are needed most, if any are."""
        start = self._started_with
        now = self._turns[-1].take
        pair = self._pair
        assert start
        if not self._is_confirmed:
            work = partial(self._replays.equals_a_restart, start, changes_between(start, now))
            self._background.start(work, partial(self._confirm, start, now))
        elif pair and self.swaps_live is None:
            self._background.start(partial(self._replays.swaps_live, pair), partial(setattr, self, "swaps_live"))
        elif not (pair and pair.blind):
            self._try_a_parameter(now)

    def _try_a_parameter(self, start: Take) -> None:
        """Those that the person has moved come first."""
        untried = [name for name in start.tuning if name not in self.live]
        if not untried:
            return
        moved = changes_between(self._turns[0].take, start)
        name = next((each for each in untried if each in moved), untried[0])
        value = another_value(self.harness.game.tuning[name], start.tuning[name])
        if value is None:
            self.live[name] = False
        else:
            work = partial(self._replays.is_live, start, name, value)
            self._background.start(work, partial(self.live.setdefault, name))

    def _confirm(self, start: Take, tried: Take, equals_a_restart: bool) -> None:
        """A parameter was tried with one value. This is the check of the values that the sliders came to rest on."""
        if equals_a_restart:
            if self._turns[-1].take is tried:
                self._is_confirmed = True
            return
        self._never_live(changes_between(start, tried))
        if not self._is_confirmed:
            self._say("Restarted, as the game also reads that value when it starts.")
            self._restart(_Turn(self._sliders) if self._sliders else self._turns[-1])

    def _never_live(self, names: Iterable[str]) -> None:
        self.live |= dict.fromkeys(names, False)

    def _say(self, note: str) -> None:
        self._note, self._note_until = note, time.monotonic() + _NOTE_SECONDS

    def _status_of(self, turn: int | None) -> HandStatus:
        now, pair, side = time.monotonic(), self._pair, self._side_of(turn)
        note = self._note if now < self._note_until else ""
        if turn is None:
            return HandStatus("", pair is not None, note=note)
        if pair is None or side is None:
            name = "The last side" if self._turns[turn].pair else "Your tuning"
            return HandStatus(name, pair is not None, note=note)
        may_choose = self._time_in_hand.is_enough(now) and not self._is_saving
        return HandStatus(pair.name_of(side), has_pair=True, may_choose=may_choose, note=note, is_a_side=True)

    def _tell(self) -> None:
        status = self._status_of(self._turn_in_hand)
        # While a change is on its way, the game must not be given the label of the turn before it.
        if self._turn_in_hand == len(self._turns) - 1 and status.label != self._label:
            self._label = status.label
            self._game.show(status.label)
        if status != self.status:
            self.status = status
            self._listener.changed(status)


def _workplace() -> Path:
    folder = user_folder("cache") / "by-hand"
    with writing_in(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder
