"""What verdicts are made of: the runs and findings that they are about, and what can be said of those."""

from typing import Any, Literal, NamedTuple, Self

from pydantic import ConfigDict, FiniteFloat
from pydantic.dataclasses import dataclass

from runbox_desktop.core.ranges import Name
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.scalars import whole_characters

Mark = Literal["liked", "rejected"]
Answer = Literal["a", "b", "tie"]
VerdictSource = Literal["window", "command line", "import"]
Ruling = Literal["confirmed", "dismissed", "neither", "between", "declined"]
"""The first two are given to a finding, and the others in reply to a question."""

Identity = tuple[str, str | None]
"""A run's key and digest."""

MOST_IN_A_PICK = 256
_NO_OTHER_KEYS = ConfigDict(extra="forbid")


@dataclass(frozen=True, slots=True, kw_only=True, config=_NO_OTHER_KEYS)
class Judged:
    """A run as it was when it was judged, so that the verdict means something after the run is gone."""

    key: Name
    label: str
    digest: str | None = None
    clip_size: int | None = None
    frames: int | None = None
    measured: FiniteFloat | None = None
    claimed: FiniteFloat | None = None

    @classmethod
    def of(cls, run: Item) -> Self:
        return cls(
            key=run.origin,
            label=whole_characters(run.label),
            digest=run.digest,
            clip_size=run.clip.size if run.clip else None,
            frames=run.frames,
            measured=run.measured,
            claimed=run.claimed,
        )

    @property
    def identity(self) -> Identity:
        return self.key, self.digest

    @property
    def scenario(self) -> str:
        """The game and the scenario, as they begin the key."""
        return self.key.rpartition("/")[0]

    def differs_from(self, run: Item) -> bool:
        """A clip that arrived later, or was deleted, is no change. Another clip is."""
        other_clip = run.clip is not None and self.clip_size not in (None, run.clip.size)
        return other_clip or self.digest not in (None, run.digest)


@dataclass(frozen=True, slots=True, kw_only=True, config=_NO_OTHER_KEYS)
class Tuned:
    """What the tuner needs of the start of a tuning, or of a choice in one, after the runs are gone."""

    tunings: tuple[dict[str, Any], ...]
    """One for each run."""
    commit: str | None = None
    over: tuple[str, ...] = ()
    """Of a start: the parameters."""
    afresh: bool = False
    """Of a start: earlier choices no longer count."""
    final: bool = False
    """It ends the tuning. Such a choice is between the suggestion and the start, and likes its winner."""
    keep: dict[str, FiniteFloat] | None = None
    """Of a start: the measures that are locked, with their values."""
    keep_by: tuple[str, ...] | None = None
    """Of a start: the parameters that move to keep them."""


class JudgedFinding(NamedTuple):
    """A playtest's finding. Its key is the same in every playtest of the game that has the finding."""

    key: str
    label: str
