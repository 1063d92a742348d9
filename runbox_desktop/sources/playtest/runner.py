"""Starting a playtest, and playing what is left of one."""

import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.game import unknown
from runbox_desktop.games.config.parameter import Value
from runbox_desktop.games.takes import Start
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.drivers.game import PlayedGame
from runbox_desktop.sources.playtest.exploring.budget import SearchBudget
from runbox_desktop.sources.playtest.files import (
    Finding,
    Furthest,
    ModelUse,
    Playtest,
    Playthrough,
    Seed,
    Step,
    playtests_folder,
    read_steps,
)
from runbox_desktop.sources.playtest.personas import MOST_ACTIONS, USUAL, USUAL_WITH_MODEL, Persona
from runbox_desktop.sources.playtest.proof import honesty
from runbox_desktop.sources.playtest.proof.findings import Findings
from runbox_desktop.sources.playtest.proof.proving import DeadEndSearch, Proof
from runbox_desktop.sources.playtest.proof.replaying import Replayer
from runbox_desktop.sources.playtest.screen import ENDED_TO_KEEP_SAVES
from runbox_desktop.sources.playtest.turns.memory import Memory
from runbox_desktop.sources.playtest.turns.playing import ModelFailed, Playing, remember
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.runner_lock import running

USUAL_PLAYTHROUGHS = 4
MOST_PLAYTHROUGHS = 100
_DEATHS = ("crash", "hang")
_SAVE_SECONDS = 0.5


class PlaytestOrder(NamedTuple):
    personas: Sequence[str] = ()
    playthroughs: int | None = None
    seed: Seed = 1
    max_actions: int | None = None
    model: ModelUse | None = None
    budget: SearchBudget = SearchBudget()
    start: Start | None = None
    changes: Mapping[str, Value] = {}
    """This and the two fields above it are for a search."""


def cast_of(name: str, config: PlaytestConfig, order: PlaytestOrder) -> dict[str, Persona]:
    usual = USUAL_WITH_MODEL if order.model else USUAL
    personas = {}
    for each in order.personas or usual:
        if (persona := config.cast.get(each)) is None:
            raise unknown("persona", each, config.cast, name)
        if persona.needs_model and config.driver is None:
            raise Refusal(f"The persona {each} asks a model, which can't hold keys tick by tick. Choose another.")
        if persona.needs_model and order.model is None:
            raise Refusal(f"The persona {each} needs a model. Name one with --model and --model-url.")
        if config.driver == "text" and not (config.actions or persona.needs_model):
            raise Refusal(
                f'{each} has nothing to type. Add actions = ["north", …] to the playtest of {name} in runbox.toml.'
            )
        personas[each] = persona.model_copy(update={"patience": order.max_actions or persona.patience})
    return personas


def plan(name: str, config: PlaytestConfig, order: PlaytestOrder) -> Playtest:
    personas = cast_of(name, config, order)
    _check_count(order.playthroughs, MOST_PLAYTHROUGHS, "playthroughs")
    _check_count(order.max_actions, MOST_ACTIONS, "actions")
    entries = []
    for at in range(order.playthroughs or USUAL_PLAYTHROUGHS):
        for each, persona in personas.items():
            # A model costs time and tokens, so it plays once unless more are asked for.
            if at == 0 or order.playthroughs or not persona.needs_model:
                entries.append(Playthrough(name=f"{each}-{at + 1}", persona=each, seed=_nth_seed(order.seed, at)))
    model = order.model if any(each.needs_model for each in personas.values()) else None
    return Playtest(
        version=1, game=name, started_at=datetime.now(UTC), personas=personas, playthroughs=entries, model=model
    )


def _check_count(count: int | None, most: int, what: str) -> None:
    if count is not None and not 0 < count <= most:
        raise Refusal(f"That is {count:,} {what}. Give 1 to {most:,}.")


def _nth_seed(first: Seed, at: int) -> Seed:
    if isinstance(first, int):
        return first + at
    return f"{first}-{at}" if at else first


def begin(project_folder: Path, playtest: Playtest, game: PlayedGame) -> Path:
    """Makes its folder, once the game is seen to start."""
    game.start(playtest.playthroughs[0].seed, playtest.playthroughs[0].persona)
    return new_folder(project_folder, playtest)


def new_folder(project_folder: Path, playtest: Playtest) -> Path:
    folder = playtests_folder(project_folder) / f"{playtest.started_at:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    with writing_in(folder.parent):
        folder.mkdir(parents=True)
        playtest.write(folder)
    return folder


@contextmanager
def working_on(folder: Path) -> Iterator[Playtest]:
    """Locks a playtest and reads it. It is saved however the work ends."""
    # Before the lock, so that a folder that is no playtest gets no lock files.
    Playtest.at(folder)
    with writing_in(folder), running(folder):
        playtest = Playtest.at(folder)
        try:
            yield playtest
        finally:
            playtest.write(folder)


class Runner:
    def __init__(
        self,
        folder: Path,
        playtest: Playtest,
        game: PlayedGame,
        progress: Callable[[float], None],
        on_met: Callable[[Finding], None],
    ) -> None:
        """`on_met` is given each new finding, as soon as it is met."""
        self._folder, self._playtest, self._game, self._progress = folder, playtest, game, progress
        self._findings = Findings(folder, playtest, self._replayer, on_met)
        self._saved_at = 0.0
        self._open = ExitStack()

    @cached_property
    def _game_for_replays(self) -> PlayedGame:
        """A second game, as a replay must not disturb the playthrough."""
        return self._open.enter_context(closing(self._game.another()))

    def play(self) -> None:
        """Plays the playthroughs that have not ended, checks the playtest, and shrinks its findings.

        Each persona keeps one memory through all of its own playthroughs.
        """
        playtest = self._playtest
        playtest.remarks = []
        memories: dict[str, Memory] = defaultdict(lambda: Memory(shows_state=self._game.driver.shows_state))
        until = time.monotonic() + (playtest.model.max_seconds if playtest.model else 0)
        with self._open:
            for at, entry in enumerate(playtest.playthroughs):
                self._progress(at / (len(playtest.playthroughs) + 1))
                memory = memories[entry.persona]
                its_model_has_failed = bool(playtest.remarks) and playtest.personas[entry.persona].needs_model
                if entry.ended:
                    remember(memory, read_steps(self._folder, entry.name))
                elif not its_model_has_failed:
                    self._play(entry, memory, until)
                if entry.trap:
                    memory.avoid(entry.trap)
                self._findings.prove()
            self._progress(1 - 1 / (len(playtest.playthroughs) + 1))
            if playtest.awaits_checks:
                self._check()
            self._findings.shrink(self._game.config.shrink_seconds)

    def _play(self, entry: Playthrough, memory: Memory, until: float) -> None:
        playtest = self._playtest
        persona = playtest.personas[entry.persona]
        playing = Playing(self._game, self._folder, entry, persona, memory)
        steps = playing.steps
        playtest.awaits_checks = True

        def on_step() -> None:
            is_first = len(steps) == 1
            if is_first or steps[-1].troubles or time.monotonic() - self._saved_at > _SAVE_SECONDS:
                self._save(entry, steps)
            self._meet_troubles(entry, steps, len(steps) - 1)

        def find_dead_end(stalled_steps: int) -> Proof | None:
            search = DeadEndSearch(self._replayer(entry.seed, entry.persona), steps)
            return search.prove(stalled_steps, self._findings.is_known)

        model = playtest.model if persona.needs_model else None
        try:
            ended = playing.play(model, until, find_dead_end, on_step, self._findings.is_known)
        except ModelFailed as failure:
            ended = ""
            playtest.remarks.append(f"{failure} The playthroughs so far stand. Resume the playtest when it answers.")
        finally:
            if playing.answered_late:
                playtest.warnings[honesty.ANSWERED_LATE] = honesty.answered_late(self._game.config.timeout)
            self._save(entry, steps)
        if ended == "diverged":
            # The stored steps stand, though they were not all played again.
            for number in range(len(steps)):
                self._meet_troubles(entry, steps, number)
        if proof := playing.dead_end:
            entry.trap = max(proof.path, default=0)
            self._findings.meet(entry, steps, entry.trap, proof.trouble)
        entry.ended = ended
        self._save(entry, steps)

    def _meet_troubles(self, entry: Playthrough, steps: list[Step], number: int) -> None:
        for trouble in steps[number].troubles:
            # An impression is of the screen that the model had before it.
            self._findings.meet(entry, steps, number - 1 if trouble.kind == "impression" else number, trouble)

    def _replayer(self, seed: Seed, persona: str) -> Replayer:
        self._game_for_replays.driver.seconds = self._game.driver.seconds
        return Replayer(self._game_for_replays, seed, persona)

    def _check(self) -> None:
        """Warns if the game does not replay, or was not really played."""
        playtest = self._playtest
        # A game that died before the first action has a finding, and there is nothing more to say of it.
        played = [each for each in playtest.playthroughs if each.ended and (each.actions or each.ended not in _DEATHS)]
        # A finding that did not come back is where a difference is likeliest.
        flaky = {each.playthrough for each in playtest.findings if each.status == "flaky"}
        for entry in played:
            if entry is not played[0] and entry.name not in flaky:
                continue
            replayer = self._replayer(entry.seed, entry.persona)
            step = honesty.first_difference(replayer, read_steps(self._folder, entry.name))
            if step is not None:
                evidence = f"{entry.name} showed something else at step {step}"
                playtest.warnings[honesty.DOES_NOT_REPLAY] = honesty.does_not_replay(evidence)
                break
        playtest.warnings.pop(honesty.INPUT_CHANGED_NOTHING, None)
        if played and not any(map(self._input_mattered, played)):
            actions = sum(each.actions for each in played)
            assert self._game.config.driver
            warning = honesty.input_changed_nothing(self._game.config.driver, actions)
            playtest.warnings[honesty.INPUT_CHANGED_NOTHING] = warning
        playtest.awaits_checks = False
        playtest.write(self._folder)

    def _input_mattered(self, entry: Playthrough) -> bool:
        return honesty.input_mattered(self._replayer(entry.seed, entry.persona), read_steps(self._folder, entry.name))

    def _save(self, entry: Playthrough, steps: list[Step]) -> None:
        if steps:
            _sum_up(entry, steps)
            if ENDED_TO_KEEP_SAVES in steps[-1].notes:
                self._playtest.warnings.setdefault(honesty.STOPPED_AT_SAVES, honesty.stopped_at_saves(entry.name))
        self._playtest.write(self._folder)
        self._saved_at = time.monotonic()


def _sum_up(entry: Playthrough, steps: list[Step]) -> None:
    first_seen: dict[str, int] = {}
    for number, step in enumerate(steps):
        first_seen.setdefault(step.gist or step.state, number)
    entry.actions = len(steps) - 1
    entry.screens = len(first_seen)
    texts = (step.text for step in reversed(steps) if step.text and step.ended in ("", "game-over"))
    entry.last = next(texts, "")[:300]
    furthest = max((number for number in first_seen.values() if steps[number].ended in ("", "game-over")), default=0)
    entry.furthest = Furthest(step=furthest, text=steps[furthest].text[:600], picture=steps[furthest].picture)
