"""The findings of a playtest that is being played.

A finding is stored as soon as it is met, played again when its playthrough is over, and shrunk when all are over.
Its `awaits` says how far it has come, so that a playtest that was stopped goes on from there.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from runbox_desktop.sources.playtest.files import (
    Finding,
    Playtest,
    Playthrough,
    Seed,
    Step,
    StepWriter,
    finding_id,
    read_steps,
)
from runbox_desktop.sources.playtest.proof.honesty import actions_of, without_missed
from runbox_desktop.sources.playtest.proof.proving import DeadEndSearch, FaultSearch
from runbox_desktop.sources.playtest.proof.replaying import Replayer
from runbox_desktop.sources.playtest.screen import Trouble

_MOST_OF_A_KIND = 100


def replay_into(
    folder: Path, name: str, replayer: Replayer, actions: Sequence[str], last: Sequence[Trouble] = ()
) -> list[Step]:
    """Stores a replay, up to an action that is not there. `last` are troubles that no screen shows by itself."""
    steps: list[Step] = []
    with closing(StepWriter(folder, name)) as writer:
        for action, after in zip([None, *actions], replayer.screens(actions, pictures=True), strict=False):
            screen = after or steps[-1].screen._replace(troubles=(), notes=())
            more = last if len(steps) == len(actions) else ()
            steps.append(writer.add(action, screen._replace(troubles=[*screen.troubles, *more]), missed=not after))
            if after is None:
                break
    return steps


class Findings:
    def __init__(
        self,
        folder: Path,
        playtest: Playtest,
        replayer_for: Callable[[Seed, str], Replayer],
        on_met: Callable[[Finding], None],
    ) -> None:
        self._folder, self._playtest, self._replayer_for, self._on_met = folder, playtest, replayer_for, on_met

    def is_known(self, trouble: Trouble) -> bool:
        return self._finding_of(trouble) is not None

    def meet(self, entry: Playthrough, steps: Sequence[Step], number: int, trouble: Trouble) -> None:
        """Notes that the playthrough met this trouble at this step. A dead end has been proved by then."""
        findings = self._playtest.findings
        if known := self._finding_of(trouble):
            known.seen_in.setdefault(entry.name, number)
            return
        if len([each for each in findings if each.kind == trouble.kind]) >= _MOST_OF_A_KIND:
            return
        finding = Finding(
            id=finding_id(self._playtest.game, trouble),
            status="unconfirmed",
            playthrough=entry.name,
            step=number,
            seed=entry.seed,
            persona=entry.persona,
            repro=actions_of(steps[: number + 1]),
            screen=steps[number].text[-2000:],
            picture=steps[number].picture,
            seen_in={entry.name: number},
            is_shortest=False,
            **trouble._asdict(),
        )
        if trouble.kind == "dead-end":
            finding.status = "reproduced"
            finding.awaits = "shrinking"
        elif trouble.kind != "impression":
            finding.awaits = "proof"
        findings.append(finding)
        self._playtest.write(self._folder)
        self._on_met(finding)

    def prove(self) -> None:
        for finding in self._playtest.findings:
            if finding.awaits != "proof":
                continue
            replayer = self._replayer_for(finding.seed, finding.persona)
            if FaultSearch(replayer, _trouble_of(finding), self._steps_to(finding)).comes_back():
                finding.status = "reproduced"
                finding.awaits = "shrinking"
            else:
                finding.status = "flaky"
                finding.awaits = None
            self._playtest.write(self._folder)

    def shrink(self, seconds: float) -> None:
        """Each finding gets an equal share of the time that is left. The short ones go first, as they need less."""
        end = time.monotonic() + seconds
        waiting = [each for each in self._playtest.findings if each.awaits == "shrinking"]
        for at, finding in enumerate(sorted(waiting, key=lambda each: len(each.repro))):
            now = time.monotonic()
            self._shrink(finding, now + (end - now) / (len(waiting) - at))
            self._playtest.write(self._folder)

    def _shrink(self, finding: Finding, deadline: float) -> None:
        replayer = self._replayer_for(finding.seed, finding.persona)
        trouble, steps = _trouble_of(finding), self._steps_to(finding)
        is_dead_end = finding.kind == "dead-end"
        search = DeadEndSearch(replayer, steps) if is_dead_end else FaultSearch(replayer, trouble, steps)
        proof = search.shrunk(deadline)
        repro = [steps[number].action or "" for number in proof.path]
        if proof.reproduced:
            replay_into(self._folder, f"finding-{finding.id}", replayer, repro, [trouble] if is_dead_end else [])
        else:
            finding.status = "flaky"
        finding.title = proof.trouble.title
        finding.repro = repro
        finding.is_shortest = proof.is_shortest
        finding.awaits = None

    def _steps_to(self, finding: Finding) -> list[Step]:
        return without_missed(read_steps(self._folder, finding.playthrough)[: finding.step + 1])

    def _finding_of(self, trouble: Trouble) -> Finding | None:
        wanted = finding_id(self._playtest.game, trouble)
        return next((each for each in self._playtest.findings if each.id == wanted), None)


def _trouble_of(finding: Finding) -> Trouble:
    return Trouble(finding.kind, finding.title, finding.sign)
