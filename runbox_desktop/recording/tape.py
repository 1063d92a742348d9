"""A tape: which input actions are held on which ticks of a scenario."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import Field

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt
from runbox_desktop.recording import toml_file
from runbox_desktop.system.user_files import UserFile, Whole

VERSION = 1
MOST_TICKS = 432_000
_A_HOLD = "Write [first tick, tick of release], with an optional strength above 0 and up to 1, such as [60, 100]."


class Hold(NamedTuple):
    first: int
    release: int
    strength: float = 1


class _Written(UserFile):
    version: Whole = Field(VERSION, ge=1, le=VERSION, description="Write version = 1, or upgrade Runbox Desktop.")
    ticks: Whole = Field(ge=1, le=MOST_TICKS, description=f"Write the run's length, from 1 to {MOST_TICKS:,} ticks.")
    hold: dict[str, Any] = Field({}, description="Write a table, with a line such as jump = [[60, 100]].")


class Tape(NamedTuple):
    ticks: int
    holds: Mapping[str, list[Hold]]
    """An action's are in order, and do not overlap."""

    @classmethod
    def read(cls, path: Path) -> Self | None:
        text = toml_file.read_text(path)
        return None if text is None else cls.of(toml_file.parse(text, path), path)

    @classmethod
    def of(cls, fields: Any, path: Path) -> Self:
        written = _Written.checked(fields, path)
        if isinstance(written.hold.get("ticks"), int):
            raise Refusal(f"{path}: ticks is under [hold] too. Keep it above that line only.")
        return cls(written.ticks, {name: _holds(each, f"{path}: hold.{name}") for name, each in written.hold.items()})

    def trimmed(self, rest: int) -> "Tape":
        """It ends at most so many ticks after the last release."""
        last = max((each[-1].release for each in self.holds.values() if each), default=self.ticks)
        return self._replace(ticks=min(self.ticks, last + rest))

    @property
    def mark(self) -> str:
        """Equal for two tapes that play the same."""
        holds = sorted(
            (name, [list(map(float, each)) for each in holds]) for name, holds in self.holds.items() if holds
        )
        return f"{self.ticks} ticks, {hashlib.sha256(json.dumps(holds).encode()).hexdigest()[:8]}"

    @property
    def as_toml(self) -> str:
        lines = [f"version = {VERSION}", f"ticks = {self.ticks}", "", "[hold]  # [first tick, tick of release]"]
        for name, holds in self.holds.items():
            key = name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)
            lines.append(f"{key} = {json.dumps([each[:2] if each.strength == 1 else each for each in holds])}")
        return "\n".join(lines) + "\n"

    @property
    def as_json(self) -> str:
        """For a harness. One key often gives several actions, of which the game's own is `shown` as a track."""
        own = [holds for name, holds in self.holds.items() if not name.startswith("ui_")]
        shown = [name for name, holds in self.holds.items() if not (name.startswith("ui_") and holds in own)]
        return json.dumps({"ticks": self.ticks, "hold": self.holds, "shown": shown}, ensure_ascii=False)


def _holds(written: Any, where: str) -> list[Hold]:
    is_several = isinstance(written, list) and all(isinstance(each, list) for each in written)
    holds: list[Hold] = []
    for hold in sorted(_hold(each, where) for each in (written if is_several else [written])):
        if holds and hold.first <= holds[-1].release and hold.strength == holds[-1].strength:
            holds[-1] = holds[-1]._replace(release=max(hold.release, holds[-1].release))
        elif holds and hold.first < holds[-1].release:
            raise Refusal(f"{where} has two strengths at tick {hold.first}. End one hold before the next begins.")
        else:
            holds.append(hold)
    return holds


def _hold(given: Any, where: str) -> Hold:
    if isinstance(given, list) and len(given) in (2, 3) and all(type(each) in (int, float) for each in given):
        first, release, strength = (*given, 1)[:3]
        if 0 <= first < release <= 1e9 and first % 1 == release % 1 == 0 and 0 < strength <= 1:
            return Hold(int(first), int(release), strength)
    raise Refusal(f"{where} has {excerpt(given)}. {_A_HOLD}")
