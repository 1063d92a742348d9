"""A tape: all that a person does on each tick of a scenario."""

import hashlib
import json
import re
import struct
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import Field, FiniteFloat

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import excerpt
from runbox_desktop.core.tracks.conditions import MistypedCondition, has_a_sign, read_condition
from runbox_desktop.core.tracks.goal import Goal
from runbox_desktop.core.tracks.moments import edge_in
from runbox_desktop.games.config import toml_file
from runbox_desktop.system.user_files import UserFile, Whole

VERSION = 2
MOST_TICKS = 432_000
RAW_PREFIXES = ("key:", "mouse:", "pad:")
"""A name with one of these is a key, a button or a stick. Any other is an action."""

_MOST_BYTES = 16 << 20
_LINE_LENGTH = 110
_A_HOLD = "Write [first tick, tick of release], with an optional strength above 0 and up to 1, such as [60, 100]."
_StartValue = bool | int | FiniteFloat | str | list[int | FiniteFloat]


class Hold(NamedTuple):
    """A key or a button that is released on the tick of its press is a tap, as a step of the wheel is."""

    first: int
    release: int
    strength: float = 1


class PointerMove(NamedTuple):
    tick: int
    x: float
    y: float


class TapeStart(UserFile):
    """Where a scenario begins, if not where the game does. None of it is ever applied to the game's files."""

    scene: str | None = Field(
        None, pattern=r"^[^-\x00][^\x00]*$", description='Write a scene, such as "res://cave.tscn".'
    )
    set: dict[str, _StartValue] = Field({}, description='Write a table such as { "Player:position" = [800, 200] }.')


class _Pointer(UserFile):
    at: list[Any] = Field([], description="Write a list such as [[0, 160, 60], [18, 200, 80]].")
    by: list[Any] = Field([], description="Write a list such as [[400, 5.0, -1.5]].")


class _WrittenGoal(UserFile):
    end: list[str] | str = Field([], description='Write a list of conditions, such as ["hero.x > 700", "on_floor"].')
    happens: list[str] | str = Field([], description='Write a list of events or conditions, such as ["coin"].')
    never: list[str] | str = Field([], description='Write a list of events or conditions, such as ["hero.y > 400"].')
    leeway: Whole | None = Field(None, ge=1, le=61, description="Write a number of ticks from 1 to 61, such as 6.")


class _Written(UserFile):
    version: Whole = Field(VERSION, ge=1, le=VERSION, description="Write version = 2, or upgrade Runbox Desktop.")
    ticks: Whole = Field(ge=1, le=MOST_TICKS, description=f"Write the run's length, from 1 to {MOST_TICKS:,} ticks.")
    first_tick: Whole = Field(0, alias="from", ge=0, description="Write the tick where the run begins, such as 330.")
    window: list[Whole] | None = Field(None, description="Write its width and height, such as [1280, 720].")
    start: TapeStart | None = Field(None, description="Write a table, with scene and set.")
    goal: _WrittenGoal | None = Field(None, description="Write a table, with end, happens and never.")
    hold: dict[str, Any] = Field({}, description="Write a table, with a line such as jump = [[60, 100]].")
    pointer: _Pointer | None = Field(None, description="Write a table, with at and by.")


class Tape(NamedTuple):
    """Every tick in it counts from its start, also where `first_tick` is not 0."""

    ticks: int
    holds: Mapping[str, list[Hold]]
    """Those of one name are in order, and do not overlap."""
    first_tick: int = 0
    """The ticks before it are played, but are not part of the run. The file calls it `from`."""
    pointer_at: Sequence[PointerMove] = ()
    pointer_by: Sequence[PointerMove] = ()
    window: tuple[int, int] | None = None
    """The size that the game's window had, if not the project's own."""
    start: TapeStart | None = None
    goal: Goal | None = None
    """It does not change what is played, so it is no part of `mark`."""

    @classmethod
    def read(cls, path: Path) -> Self | None:
        text = read_tape_text(path)
        return None if text is None else cls.of(toml_file.parse(text, path), path)

    @classmethod
    def of(cls, fields: Any, path: Path) -> Self:
        written = _Written.checked(fields, path)
        for key in ("ticks", "from"):
            if isinstance(written.hold.get(key), int):
                raise Refusal(f"{path}: {key} is under [hold]. Keep it above the first table only.")
        if written.first_tick >= written.ticks:
            raise Refusal(f"{path}: from is not below ticks, so the run is empty. Both count from the tape's start.")
        pointer = written.pointer or _Pointer()
        return cls(
            written.ticks,
            {name: _holds(name, each, f"{path}: hold.{name}") for name, each in written.hold.items()},
            written.first_tick,
            _moves(pointer.at, f"{path}: pointer.at"),
            _moves(pointer.by, f"{path}: pointer.by"),
            _window(written.window, path),
            written.start if written.start and (written.start.scene or written.start.set) else None,
            _goal(written.goal, path) if written.goal else None,
        )

    @property
    def is_empty(self) -> bool:
        return not (any(self.holds.values()) or self.pointer_at or self.pointer_by)

    def trimmed(self, rest: int) -> "Tape":
        """It ends at most so many ticks after the last release, or the last motion of a captured mouse."""
        lasts = [holds[-1].release for holds in self.holds.values() if holds]
        lasts += [move.tick for move in self.pointer_by[-1:]]
        ticks = min(self.ticks, max(lasts, default=self.ticks) + rest)
        return self._replace(ticks=ticks, pointer_at=[move for move in self.pointer_at if move.tick < ticks])

    @property
    def mark(self) -> str:
        """Equal for two tapes that play the same. Runs store it, so it stays as it was for a tape of version 1."""
        played: list[Any] = sorted(
            (name, [list(map(float, each)) for each in holds]) for name, holds in self.holds.items() if holds
        )
        start = self.start and self.start.model_dump()
        more = [self.first_tick, _as_floats(self.pointer_at), _as_floats(self.pointer_by), self.window, start]
        if any(more):
            played.append(more)
        digest = hashlib.sha256(json.dumps(played, sort_keys=True).encode()).hexdigest()
        return f"{self.ticks} ticks, {digest[:8]}"

    @property
    def shown(self) -> list[str]:
        """The inputs that become tracks. One key often gives several actions, of which the game's own is shown."""
        own = [holds for name, holds in self.holds.items() if not name.startswith("ui_")]
        return [name for name, holds in self.holds.items() if not (name.startswith("ui_") and holds in own)]

    @property
    def as_toml(self) -> str:
        lines = [f"version = {VERSION}", f"ticks = {self.ticks}"]
        if self.first_tick:
            lines.append(f"from = {self.first_tick}  # the ticks before it are played, but are not part of the run")
        if self.window:
            lines.append(f"window = {list(self.window)}")
        if self.start:
            lines += ["", "[start]", *_start_lines(self.start)]
        if self.goal:
            lines += ["", "[goal]", *_goal_lines(self.goal)]
        lines += ["", "[hold]  # [first tick, tick of release]"]
        for name, holds in self.holds.items():
            lines.append(_list_line(name, [each[:2] if each.strength == 1 else each for each in holds]))
        if self.pointer_at or self.pointer_by:
            lines += ["", "[pointer]  # [tick, x, y]"]
        for name, moves in (("at", self.pointer_at), ("by", self.pointer_by)):
            if moves:
                lines.append(_list_line(name, moves))
        return "\n".join(lines) + "\n"

    @property
    def as_json(self) -> str:
        """For a `record` command."""
        fields = {
            "ticks": self.ticks,
            "hold": self.holds,
            "shown": self.shown,
            "from": self.first_tick,
            "pointer": {"at": self.pointer_at, "by": self.pointer_by},
            "start": self.start.model_dump() if self.start else {},
        }
        return json.dumps(fields, ensure_ascii=False)


def read_tape_text(path: Path) -> str | None:
    """None if there is no such file."""
    return toml_file.read_text(path, _MOST_BYTES)


def is_raw(name: str) -> bool:
    return name.startswith(RAW_PREFIXES)


def shortest(strength: float) -> float:
    """An engine has a stick's tilt as a 32-bit number. This is the one with the fewest digits that gives the same."""
    exact = struct.pack("f", strength)
    for digits in range(1, 10):
        if struct.pack("f", short := float(f"{strength:.{digits}g}")) == exact:
            return short
    return strength


def merged(holds: Iterable[Hold], where: str) -> list[Hold]:
    """Holds of one strength that touch become one. Taps stay apart."""
    result: list[Hold] = []
    for hold in sorted(holds):
        last = result[-1] if result else None
        if (
            last is None
            or hold.first > last.release
            or (hold.first == last.release and (hold.strength != last.strength or _is_tap(hold) or _is_tap(last)))
        ):
            result.append(hold)
        elif hold.strength == last.strength:
            result[-1] = last._replace(release=max(hold.release, last.release))
        else:
            raise Refusal(f"{where} has two strengths at tick {hold.first}. End one hold before the next begins.")
    return result


def _is_tap(hold: Hold) -> bool:
    return hold.first == hold.release


def _holds(name: str, written: Any, where: str) -> list[Hold]:
    is_several = isinstance(written, list) and all(isinstance(each, list) for each in written)
    shortest_hold = 0 if is_raw(name) else 1
    return merged((_hold(each, shortest_hold, where) for each in (written if is_several else [written])), where)


def _hold(given: Any, shortest_hold: int, where: str) -> Hold:
    if _is_numbers(given) and len(given) in (2, 3):
        first, release, strength = (*given, 1)[:3]
        if _is_tick(first) and _is_tick(release) and release - first >= shortest_hold and 0 < strength <= 1:
            return Hold(int(first), int(release), strength)
    raise Refusal(f"{where} has {excerpt(given)}. {_A_HOLD}")


def _moves(written: list[Any], where: str) -> list[PointerMove]:
    is_one = bool(written) and not isinstance(written[0], list)
    moves = []
    for given in [written] if is_one else written:
        if not (_is_numbers(given) and len(given) == 3 and _is_tick(given[0]) and all(abs(n) <= 1e9 for n in given)):
            raise Refusal(f"{where} has {excerpt(given)}. Write [tick, x, y], such as [18, 200, 80].")
        moves.append(PointerMove(int(given[0]), given[1], given[2]))
    return sorted(moves, key=lambda move: move.tick)


def _window(written: list[int] | None, path: Path) -> tuple[int, int] | None:
    if written is None:
        return None
    if len(written) != 2 or not all(16 <= side <= 16384 for side in written):
        raise Refusal(f"{path}: window is {excerpt(written)}. Write its width and height, such as [1280, 720].")
    return written[0], written[1]


def _goal(written: _WrittenGoal, path: Path) -> Goal | None:
    end = _goal_texts(written.end, "end", path)
    happens = _goal_texts(written.happens, "happens", path)
    never = _goal_texts(written.never, "never", path)
    if end or happens or never:
        return Goal(end, happens, never, written.leeway)
    if written.leeway:
        raise Refusal(f"{path}: [goal] has a leeway, but nothing to reach. Add end, happens or never.")
    return None


def _goal_texts(written: list[str] | str, key: str, path: Path) -> tuple[str, ...]:
    texts = tuple(each.strip() for each in ([written] if isinstance(written, str) else written))
    for text in texts:
        if key == "end" and edge_in(text) and not has_a_sign(text):
            raise Refusal(f"{path}: in goal.end, “{text}” is a moment. Move it to happens, or write a condition.")
        if key == "end" or has_a_sign(text) or not text or " or " in text:
            try:
                read_condition(text)
            except MistypedCondition as fault:
                raise Refusal(f"{path}: in goal.{key}, {fault}") from fault
    return texts


def _goal_lines(goal: Goal) -> list[str]:
    return [f"{key} = {_toml(value)}" for key, value in goal._asdict().items() if value]


def _is_numbers(given: Any) -> bool:
    return isinstance(given, list) and all(type(each) in (int, float) for each in given)


def _is_tick(number: float) -> bool:
    return 0 <= number <= 1e9 and number % 1 == 0


def _as_floats(moves: Sequence[PointerMove]) -> list[list[float]]:
    return [list(map(float, move)) for move in moves]


def _start_lines(start: TapeStart) -> list[str]:
    lines = [f"scene = {_toml(start.scene)}"] if start.scene else []
    if start.set:
        pairs = ", ".join(f"{_toml(path)} = {_toml(value)}" for path, value in start.set.items())
        lines.append(f"set = {{ {pairs} }}")
    return lines


def _list_line(name: str, items: Sequence[Sequence[float]]) -> str:
    """A long list goes over several lines."""
    key = name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _toml(name)
    texts = [_toml([int(number) if number % 1 == 0 else number for number in item]) for item in items]
    if len(one_line := f"{key} = [{', '.join(texts)}]") <= _LINE_LENGTH:
        return one_line
    lines = [f"{key} = [", "   "]
    for text in texts:
        if len(lines[-1]) + len(text) > _LINE_LENGTH:
            lines.append("   ")
        lines[-1] += f" {text},"
    return "\n".join([*lines, "]"])


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
