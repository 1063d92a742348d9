"""What a driver sees of a game, and what it can do."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

Kind = Literal["crash", "hang", "error", "dead-end", "impression"]
HURRIED = "quickly "
"""Before an action on a web page: the next one follows with no pause."""
START_SECONDS = 30.0
MOST_TEXT = 16_000
_NUMBER = re.compile(r"\b0x[0-9a-f]+\b|-?\b\d+(?:\.\d+)?(?:ms|s|px)?\b", re.IGNORECASE)
_ALARMING = re.compile(r"^(?!\s).*(error|exception|panic|fatal|assert|abort|fault).*", re.IGNORECASE | re.MULTILINE)
_FUNCTION = re.compile(r'^  File ".*", line \d+, in (.*)', re.MULTILINE)


class Trouble(NamedTuple):
    kind: Kind
    title: str
    sign: str
    """It is the same whenever the same fault shows, in a later build too."""


class Screen(NamedTuple):
    text: str
    state: str
    """Equal for two screens that can't be told apart."""
    actions: Sequence[str] = ()
    ended: Literal["", "game-over", "crash", "hang", "error"] = ""
    troubles: Sequence[Trouble] = ()
    notes: Sequence[str] = ()
    picture: bytes | None = None
    """A PNG."""


class Stage(NamedTuple):
    """What every driver is given."""

    folder: Path
    environment: dict[str, str]
    check_cancelled: Callable[[], None]


class Driver(Protocol):
    """It plays one game at a time."""

    shows_state: bool
    """A screen is the game's whole state, and not just a reply."""
    seconds: float
    """How long an answer may take."""
    pictures: bool

    def start(self, seed: str, persona: str) -> Screen:
        """It ends the game before."""

    def act(self, action: str) -> Screen | None:
        """None if that action is not there to be taken."""

    def close(self) -> None: ...


def without_numbers(text: str) -> str:
    return _NUMBER.sub("#", text)


def first_line(text: str, most: int = 120) -> str:
    line = " ".join(text.strip()[: 10 * most].partition("\n")[0].split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


def _after(action: str | None) -> str:
    return "at the start" if action is None else f"after “{first_line(action, 60)}”"


def crash(how: str, output: str, action: str | None) -> Trouble:
    """Only where the game gives no cause is a crash known by the action before it."""
    if causes := [each[0] for each in _ALARMING.finditer(output[-4000:])]:
        cause = first_line(causes[-1], 200)
        return Trouble(
            "crash", f"The game {how}: {cause}", without_numbers(cause) + "".join(_FUNCTION.findall(output)[-1:])
        )
    return Trouble("crash", f"The game {how} {_after(action)}", f"{how} {action}")


def hang(action: str | None, how: str = "gives no answer") -> Trouble:
    return Trouble("hang", f"The game {how} {_after(action)}", str(action).removeprefix(HURRIED))


def error(message: str) -> Trouble:
    title = first_line(message, 200)
    return Trouble("error", title, without_numbers(title))
