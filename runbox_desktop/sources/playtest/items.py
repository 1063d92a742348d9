"""A playtest and its playthroughs, as the tree and the bay take them."""

import hashlib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path

from runbox_desktop.core.comparison import Change, Comparison
from runbox_desktop.core.divergence import Divergence
from runbox_desktop.core.events import Event
from runbox_desktop.core.item import Item
from runbox_desktop.core.text import NONE, count_of, full_time
from runbox_desktop.core.verdict import Judged
from runbox_desktop.presentation.descriptions import ChangeRow, Changes, Fact, Facts, tuning_rows
from runbox_desktop.sources.playtest.files import PLAYTESTS, Finding, Playtest, Playthrough, Step, read_steps
from runbox_desktop.sources.playtest.screen import first_line

ENDINGS = {
    "": "not over",
    "patience": "out of patience",
    "bored": "nothing left to try",
    "budget": "out of budget",
    "game-over": "game over",
    "dead-end": "dead end",
    "diverged": "played differently on resuming",
}
AGAIN = "-again"
"""After a playthrough's name: its actions on a later build."""
_STEPS_A_SECOND = Fraction(3)


def judged_as(game: str, finding: Finding) -> Judged:
    """It is the same in every playtest that has the finding."""
    return Judged(key=f"{PLAYTESTS}/{game}/finding-{finding.id}", label=finding.title.encode(errors="replace").decode())


def playthrough_key(folder: Path, name: str) -> str:
    return f"{PLAYTESTS}/{folder.name}/{name}"


@dataclass(frozen=True, kw_only=True, eq=False)
class PlaytestItem(Item):
    kind = "playtest"
    unit = "step"
    playtest: Playtest
    running: bool

    @classmethod
    def of(cls, folder: Path, playtest: Playtest, *, running: bool) -> "PlaytestItem":
        return cls(
            key=f"{PLAYTESTS}/{playtest.game.replace('/', ' ')}/{folder.name}",
            label=f"{playtest.game} playtest",
            run_at=playtest.started_at,
            digest=hashlib.sha256(folder.name.encode(errors="replace")).hexdigest(),
            folder=str(folder),
            playtest=playtest,
            running=running,
        )

    @property
    def status(self) -> str:
        return "running" if self.running else "" if self.playtest.finished else "interrupted"

    @property
    def alarming(self) -> bool:
        return self.status == "interrupted"

    @property
    def worth_opening(self) -> bool:
        return True

    @property
    def figure(self) -> str:
        return count_of(len(self.playtest.findings), "finding")

    @property
    def tally(self) -> str:
        entries, model = self.playtest.playthroughs, self.playtest.model
        done, actions = (
            sum(bool(each.ended) for each in entries),
            count_of(sum(each.actions for each in entries), "action"),
        )
        tokens = f", {count_of(model.tokens, 'token')}" if model else ""
        return f"{self.figure} in {done} of {count_of(len(entries), 'playthrough')}, {actions}{tokens}"

    @property
    def why_unjudgeable(self) -> str:
        return "In a playtest, it is the findings that are confirmed or dismissed."

    def children(self) -> Iterator["PlaythroughItem"]:
        return (PlaythroughItem.of(self, each, each.name, None) for each in self.playtest.playthroughs if each.screens)

    def child(self, key: str) -> "PlaythroughItem | None":
        place, _, name = key.rpartition("/")
        if place != f"{PLAYTESTS}/{self.name}" or not re.fullmatch(r"[\w-]+", name):
            return None
        entry, steps = self.entry_of(name), read_steps(Path(self.folder), name)
        return PlaythroughItem.of(self, entry, name, steps) if entry and steps else None

    def entry_of(self, name: str) -> Playthrough | None:
        """A finding's shortest replay counts as one."""
        name, playtest = name.removesuffix(AGAIN), self.playtest
        replays = (
            Playthrough(name=name, persona=each.persona, seed=each.seed, ended=each.kind)
            for each in playtest.findings
            if each.replay == name
        )
        return next((each for each in playtest.playthroughs if each.name == name), None) or next(replays, None)

    def facts(self) -> Facts:
        own = [Fact("Played", self.tally), Fact("Started", full_time(self.run_at))]
        return {
            "Playtest": own + [Fact("", remark, "warn") for remark in self.playtest.remarks],
            "Findings": [Fact(each.kind, each.title) for each in self.playtest.findings],
        }

    def changes(self, b: "PlaytestItem", comparison: Comparison) -> Changes:
        ours, theirs = ({each.id: each.title for each in item.playtest.findings} for item in (self, b))
        remarks = [f"Only in A: {title}" for name, title in ours.items() if name not in theirs]
        remarks += [f"Only in B: {title}" for name, title in theirs.items() if name not in ours]
        return Changes(
            None, {"": [ChangeRow.of(Change("findings", len(ours), len(theirs)))._replace(quiet=False)]}, remarks
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class PlaythroughItem(Item):
    kind = "playthrough"
    unit = "step"
    played: str
    """The game."""
    entry: Playthrough
    steps: Sequence[Step]

    @classmethod
    def of(cls, whole: PlaytestItem, entry: Playthrough, name: str, steps: Sequence[Step] | None) -> "PlaythroughItem":
        steps = steps or ()
        found = [(at, trouble) for at, step in enumerate(steps) for trouble in step.troubles]
        events = [
            Event(at - (each.kind == "impression"), each.kind, None, None, {"what": each.title}) for at, each in found
        ]
        trapped = [entry.trap] * (entry.trap is not None and name == entry.name)
        label = "shortest replay" if name.startswith("finding-") else " ".join(entry.name.rsplit("-", 1))
        return cls(
            key=playthrough_key(Path(whole.folder), name),
            label=label + ", replayed" * name.endswith(AGAIN),
            run_at=whole.run_at,
            digest=hashlib.sha256(repr([step[:3] for step in steps]).encode(errors="replace")).hexdigest(),
            folder=whole.folder,
            parent=whole.key,
            tuning={"persona": entry.persona, "seed": entry.seed},
            frames=max(len(steps) - 1, 0),
            events=sorted(
                [*events, *(Event(at or 0, "dead-end", None, None, {}) for at in trapped)], key=lambda each: each.tick
            ),
            tick_rate=_STEPS_A_SECOND,
            played=whole.playtest.game,
            entry=entry,
            steps=steps,
        )

    @property
    def comparison_group(self) -> tuple[str, str]:
        return PLAYTESTS, f"{self.played}/playthroughs"

    @property
    def why_unjudgeable(self) -> str:
        return "In a playtest, it is the findings that are confirmed or dismissed."

    @property
    def alarming(self) -> bool:
        return False

    @property
    def figure(self) -> str:
        return count_of(self.frames, "action")

    @property
    def ending(self) -> str:
        if self.name.endswith(AGAIN) and self.steps:
            last = self.steps[-1]
            return (
                "an action is not there" if last.missed else ENDINGS.get(last.ended, last.ended) if last.ended else NONE
            )
        return ENDINGS.get(self.entry.ended, self.entry.ended)

    def facts(self) -> Facts:
        own = {"Persona": self.entry.persona, "Seed": str(self.entry.seed), "Played": self.figure, "Ended": self.ending}
        return {
            "Playthrough": [Fact(*each) for each in own.items()],
            "Findings": [Fact(f"step {each.tick}", each.fields.get("what", each.name), "warn") for each in self.events],
        }

    def changes(self, b: "PlaythroughItem", comparison: Comparison) -> Changes:
        ours, theirs = (len({step.state for step in each.steps}) for each in (self, b))
        rows = [
            ChangeRow("ended", self.ending, b.ending, NONE, False),
            ChangeRow.of(Change("actions", self.frames, b.frames)),
            ChangeRow.of(Change("screens", ours, theirs)),
        ]
        return Changes(None, {"": rows, "Set-up": tuning_rows(comparison)})

    def divergence_from(self, b: "PlaythroughItem", ignored_fields: Collection[str]) -> Divergence | None:
        for at, (one, other) in enumerate(zip_longest(self.steps, b.steps)):
            if one and other and one.action != other.action:
                return Divergence(
                    at, "the step", "the action", first_line(one.action or ""), first_line(other.action or "")
                )
            if not (one and other and (one.text, one.state, one.troubles) == (other.text, other.state, other.troubles)):
                return Divergence(at, "step")
        return None
