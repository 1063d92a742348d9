"""Starting a playtest, playing what is left of one, and trying it on a later build."""

import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.recording.game import unknown
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.files import (
    Finding,
    ModelUse,
    Playtest,
    Playthrough,
    Seed,
    Step,
    StepWriter,
    finding_id,
    playtests_folder,
    read_steps,
)
from runbox_desktop.sources.playtest.game import PlayedGame
from runbox_desktop.sources.playtest.memory import Memory
from runbox_desktop.sources.playtest.personas import MOST_ACTIONS, USUAL, USUAL_WITH_MODEL
from runbox_desktop.sources.playtest.playing import ModelFailed, Playing, remember
from runbox_desktop.sources.playtest.replaying import Proof, Replayer
from runbox_desktop.sources.playtest.screen import Trouble
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.runner_lock import running

USUAL_PLAYTHROUGHS, MOST_PLAYTHROUGHS = 4, 100
_MOST_FINDINGS = 100
_SAVE_SECONDS = 0.5


class Order(NamedTuple):
    personas: Sequence[str] = ()
    playthroughs: int | None = None
    seed: Seed = 1
    max_actions: int | None = None
    model: ModelUse | None = None


def plan(name: str, config: PlaytestConfig, order: Order) -> Playtest:
    personas = {}
    for each in order.personas or (USUAL_WITH_MODEL if order.model else USUAL):
        if (persona := config.cast.get(each)) is None:
            raise unknown("persona", each, config.cast, name)
        if persona.needs_model and order.model is None:
            raise Refusal(f"The persona {each} needs a model. Name one with --model and --model-url.")
        if config.driver == "text" and not (config.actions or persona.needs_model):
            raise Refusal(
                f'{each} has nothing to type. Add actions = ["north", …] to the playtest of {name} in runbox.toml.'
            )
        personas[each] = persona.model_copy(update={"patience": order.max_actions or persona.patience})
    for count, most, what in (
        (order.playthroughs, MOST_PLAYTHROUGHS, "playthroughs"),
        (order.max_actions, MOST_ACTIONS, "actions"),
    ):
        if count is not None and not 0 < count <= most:
            raise Refusal(f"That is {count:,} {what}. Give 1 to {most:,}.")
    entries = [
        Playthrough(
            name=f"{each}-{at + 1}",
            persona=each,
            seed=order.seed + at if isinstance(order.seed, int) else order.seed + f"-{at}" * bool(at),
        )
        for at in range(order.playthroughs or USUAL_PLAYTHROUGHS)
        for each, persona in personas.items()
        if order.playthroughs or not (at and persona.needs_model)
    ]
    model = order.model if any(each.needs_model for each in personas.values()) else None
    return Playtest(
        version=1, game=name, started_at=datetime.now(UTC), personas=personas, playthroughs=entries, model=model
    )


def begin(project_folder: Path, playtest: Playtest, game: PlayedGame) -> Path:
    """Makes its folder, once the game is seen to start."""
    game.start(playtest.playthroughs[0].seed, playtest.playthroughs[0].persona)
    folder = playtests_folder(project_folder) / f"{playtest.started_at:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    with writing_in(folder.parent):
        folder.mkdir(parents=True)
        playtest.write(folder)
    return folder


@contextmanager
def working_on(folder: Path) -> Iterator[Playtest]:
    """It is saved however the work ends."""
    Playtest.at(folder)
    with writing_in(folder), running(folder):
        playtest = Playtest.at(folder)
        try:
            yield playtest
        finally:
            playtest.write(folder)


def replay_into(
    folder: Path, name: str, replayer: Replayer, actions: Sequence[str], last: Sequence[Trouble] = ()
) -> list[Step]:
    """Up to an action that is not there. `last` are troubles that no screen shows by itself."""
    steps: list[Step] = []
    with closing(StepWriter(folder, name)) as writer:
        for action, after in zip([None, *actions], replayer.screens(actions, pictures=True), strict=False):
            screen = after or steps[-1].screen._replace(troubles=(), notes=())
            more = last if len(steps) == len(actions) else ()
            steps.append(writer.add(action, screen._replace(troubles=[*screen.troubles, *more]), missed=not after))
            if after is None:
                break
    return steps


class Runner:
    def __init__(self, folder: Path, playtest: Playtest, game: PlayedGame, progress: Callable[[float], None]) -> None:
        self._folder, self._playtest, self._game, self._progress = folder, playtest, game, progress
        self._saved_at, self._open = 0.0, ExitStack()

    @cached_property
    def _spare(self) -> PlayedGame:
        """For replays, which must not disturb a playthrough."""
        return self._open.enter_context(closing(self._game.another()))

    def play(self) -> None:
        playtest, shows_state = self._playtest, self._game.driver.shows_state
        memories: dict[str, Memory] = defaultdict(lambda: Memory(shows_state=shows_state))
        until, playtest.remarks = time.monotonic() + (playtest.model.max_seconds if playtest.model else 0), []
        with self._open:
            for at, entry in enumerate(playtest.playthroughs):
                self._progress(at / len(playtest.playthroughs))
                if entry.ended:
                    remember(memories[entry.persona], read_steps(self._folder, entry.name))
                elif not (playtest.remarks and playtest.personas[entry.persona].needs_model):
                    self._play(entry, memories[entry.persona], until)
                if entry.trap:
                    memories[entry.persona].avoid(entry.trap)

    def _play(self, entry: Playthrough, memory: Memory, until: float) -> None:
        playtest, persona = self._playtest, self._playtest.personas[entry.persona]
        playing = Playing(self._game, self._folder, entry, persona, memory)
        steps = playing.steps

        def replayer() -> Replayer:
            return Replayer(self._spare, entry.seed, entry.persona)

        def tell() -> None:
            if time.monotonic() - self._saved_at > _SAVE_SECONDS:
                self._save(entry, steps)

        def probe(stalled: int) -> Proof | None:
            known = {each.id for each in playtest.findings}
            return replayer().dead_end(steps, stalled, lambda trouble: finding_id(playtest.game, trouble) in known)

        try:
            ended = playing.play(playtest.model if persona.needs_model else None, until, probe, tell)
        except ModelFailed as failure:
            ended = ""
            playtest.remarks.append(f"{failure} The playthroughs so far stand. Resume the playtest when it answers.")
        finally:
            self._save(entry, steps)
        for number, step in enumerate(steps):
            for trouble in step.troubles:
                if trouble.kind == "impression":
                    # It is of the screen that the model had before it.
                    self._add(entry, steps, number - 1, trouble, lambda: None)
                else:
                    self._add(entry, steps, number, trouble, partial(replayer().prove, trouble, steps[: number + 1]))
        if proof := playing.dead_end:
            entry.trap = max(proof.numbers, default=0)
            self._add(entry, steps, entry.trap, proof.trouble, lambda: proof)
        entry.ended = ended
        self._save(entry, steps)

    def _add(
        self, entry: Playthrough, steps: list[Step], number: int, trouble: Trouble, prove: Callable[[], Proof | None]
    ) -> None:
        findings, name = self._playtest.findings, finding_id(self._playtest.game, trouble)
        finding = next((each for each in findings if each.id == name), None)
        if finding is None and sum(each.kind == trouble.kind for each in findings) < _MOST_FINDINGS:
            proof = prove()
            numbers = proof.numbers if proof else range(1, number + 1)
            finding = Finding(
                id=name,
                status="unconfirmed" if proof is None else "reproduced" if proof.reproduced else "flaky",
                playthrough=entry.name,
                step=number,
                seed=entry.seed,
                persona=entry.persona,
                repro=[steps[each].action or "" for each in numbers if not steps[each].missed],
                screen=steps[number].text[-2000:],
                **trouble._asdict(),
            )
            if finding.status == "reproduced":
                replayer = Replayer(self._spare, entry.seed, entry.persona)
                replay_into(
                    self._folder, finding.replay, replayer, finding.repro, [trouble] * (trouble.kind == "dead-end")
                )
            findings.append(finding)
        if finding:
            finding.seen_in.setdefault(entry.name, number)

    def _save(self, entry: Playthrough, steps: list[Step]) -> None:
        if steps:
            entry.actions, entry.screens = len(steps) - 1, len({step.state for step in steps})
            entry.last = next(
                (step.text for step in reversed(steps) if step.text and step.ended in ("", "game-over")), ""
            )[:300]
        self._playtest.write(self._folder)
        self._saved_at = time.monotonic()


def verify(playtest: Playtest, game: PlayedGame, progress: Callable[[float], None]) -> list[Finding]:
    """Code can't tell whether an impression is gone, so those are left out."""
    findings = [each for each in playtest.findings if each.kind != "impression"]
    for at, finding in enumerate(findings):
        progress(at / len(findings))
        replayer = Replayer(game, finding.seed, finding.persona)
        states = {replayer.verify(finding) for _ in range(5 if finding.status == "flaky" else 1)}
        finding.verified = "still-there" if "still-there" in states else min(states)
    return findings
