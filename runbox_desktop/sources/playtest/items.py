"""A playtest and its playthroughs, as the tree and the bay take them."""

import hashlib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path

from runbox_desktop.core.comparing.comparison import Change, Comparison
from runbox_desktop.core.comparing.divergence import Divergence
from runbox_desktop.core.runs.events import Event
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.text import NONE, count_of, full_time
from runbox_desktop.core.verdicts.verdict import JudgedFinding
from runbox_desktop.presentation.descriptions import ChangeRow, Changes, Fact, Facts, tuning_rows
from runbox_desktop.presentation.place_map import PlaceMap
from runbox_desktop.sources.playtest.exploring.maps import differences_of, read_map
from runbox_desktop.sources.playtest.files import PLAYTESTS, Finding, Playtest, Playthrough, Step, read_steps
from runbox_desktop.sources.playtest.screen import first_line

ENDINGS = {
    "": "not over",
    "patience": "out of patience",
    "bored": "nothing left to try",
    "budget": "out of budget",
    "changed": "the game changed",
    "game-over": "game over",
    "dead-end": "dead end",
    "diverged": "played differently on resuming",
}
AGAIN = "-again"
"""After a playthrough's name: its actions on a later build."""
_STEPS_A_SECOND = Fraction(3)


def judged_as(game: str, finding: Finding) -> JudgedFinding:
    """It is the same in every playtest that has the finding."""
    return JudgedFinding(
        key=f"{PLAYTESTS}/{game}/finding-{finding.id}", label=finding.title.encode(errors="replace").decode()
    )


def playthrough_key(folder: Path, name: str) -> str:
    return f"{PLAYTESTS}/{folder.name}/{name}"


@dataclass(frozen=True, kw_only=True, eq=False)
class PlaytestItem(Item):
    kind = "playtest"
    unit = "step"
    playtest: Playtest
    running: bool
    place_map: PlaceMap | None = None

    @classmethod
    def of(cls, folder: Path, playtest: Playtest, *, running: bool) -> "PlaytestItem":
        search = playtest.search
        return cls(
            key=f"{PLAYTESTS}/{playtest.game.replace('/', ' ')}/{folder.name}",
            label=f"{playtest.game} playtest" + (f", {search.label}" if search and search.label else ""),
            tuning=search.tuning if search else {},
            place_map=read_map(folder, playtest),
            run_at=playtest.started_at,
            digest=hashlib.sha256(folder.name.encode(errors="replace")).hexdigest(),
            folder=str(folder),
            playtest=playtest,
            running=running,
        )

    @property
    def status(self) -> str:
        if self.running:
            return "running"
        return "" if self.playtest.finished else "interrupted"

    @property
    def alarming(self) -> bool:
        return self.status == "interrupted"

    @property
    def worth_opening(self) -> bool:
        return True

    @property
    def figure(self) -> str:
        findings = count_of(len(self.playtest.findings), "finding")
        warnings = len(self.playtest.warnings)
        return f"{findings} and {count_of(warnings, 'warning')}" if warnings else findings

    @property
    def tally(self) -> str:
        if search := self.playtest.search:
            return f"{self.figure} in {count_of(search.places, 'place')}, {count_of(search.ticks, 'tick')}"
        entries, model = self.playtest.playthroughs, self.playtest.model
        done = len([each for each in entries if each.ended])
        actions = count_of(sum(each.actions for each in entries), "action")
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
        entry = self.entry_of(name)
        steps = read_steps(Path(self.folder), name)
        return PlaythroughItem.of(self, entry, name, steps) if entry and steps else None

    def entry_of(self, name: str) -> Playthrough | None:
        """The playthrough of this name. A finding's shortest replay counts as one."""
        name = name.removesuffix(AGAIN)
        for entry in self.playtest.playthroughs:
            if entry.name == name:
                return entry
        for finding in self.playtest.findings:
            if finding.replay == name:
                return Playthrough(name=name, persona=finding.persona, seed=finding.seed, ended=finding.kind)
        return None

    def facts(self) -> Facts:
        remarks = [*self.playtest.remarks, *self.playtest.warnings.values()]
        own = [Fact("Played", self.tally), Fact("Started", full_time(self.run_at))]
        return {
            "Playtest": own + [Fact("", remark, "warn") for remark in remarks],
            "Findings": [Fact(each.kind, each.title) for each in self.playtest.findings],
        }

    def changes(self, b: "PlaytestItem", comparison: Comparison) -> Changes:
        ours, theirs = ({each.id: each.title for each in item.playtest.findings} for item in (self, b))
        remarks = [f"Only in A: {title}" for name, title in ours.items() if name not in theirs]
        remarks += [f"Only in B: {title}" for name, title in theirs.items() if name not in ours]
        rows = [ChangeRow.of(Change("findings", len(ours), len(theirs)))._replace(quiet=False)]
        one, other = self.playtest.search, b.playtest.search
        if not (one and other):
            return Changes(None, {"": rows}, remarks)
        rows += [
            ChangeRow.of(Change("places", one.places, other.places)),
            ChangeRow.of(Change("ticks", one.ticks, other.ticks)),
        ]
        if self.place_map and b.place_map:
            remarks += differences_of(self.place_map, b.place_map, one.axes)
        return Changes(None, {"": rows, "Tuning": tuning_rows(comparison)}, remarks)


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
        events = []
        for at, step in enumerate(steps):
            for trouble in step.troubles:
                # An impression is of the screen that the model had before it.
                tick = at - 1 if trouble.kind == "impression" else at
                events.append(Event(tick, trouble.kind, None, None, {"what": trouble.title}))
        if entry.trap is not None and name == entry.name:
            events.append(Event(entry.trap, "dead-end", None, None, {}))
        label = "shortest replay" if name.startswith("finding-") else " ".join(entry.name.rsplit("-", 1))
        if name.endswith(AGAIN):
            label += ", replayed"
        return cls(
            key=playthrough_key(Path(whole.folder), name),
            label=label,
            run_at=whole.run_at,
            digest=hashlib.sha256(repr([step[:3] for step in steps]).encode(errors="replace")).hexdigest(),
            folder=whole.folder,
            parent=whole.key,
            tuning={"persona": entry.persona, "seed": entry.seed},
            frames=max(len(steps) - 1, 0),
            events=sorted(events, key=lambda each: each.tick),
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
            if last.missed:
                return "an action is not there"
            return ENDINGS.get(last.ended, last.ended) if last.ended else NONE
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
            if one is None or other is None:
                return Divergence(at, "step")
            if one.action != other.action:
                actions = first_line(one.action or ""), first_line(other.action or "")
                return Divergence(at, "the step", "the action", *actions)
            if (one.text, one.state, one.troubles) != (other.text, other.state, other.troubles):
                return Divergence(at, "step")
        return None
