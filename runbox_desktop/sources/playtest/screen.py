"""What a driver sees of a game, and what it can do."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

FindingKind = Literal["crash", "hang", "error", "dead-end", "out-of-world", "impression"]
HURRIED = "quickly "
"""Before an action on a web page: the next one follows with no pause."""
WAIT = "wait"
IDLE = "idle"
"""On a web page, no input for as long as an input takes."""
SECOND_TRY_FACTOR = 3
"""Before a game is said to hang, it is given this many times its `timeout`."""
START_SECONDS = 30.0
MOST_TEXT = 16_000
_NUMBER = re.compile(r"\b0x[0-9a-f]+\b|-?\b\d+(?:\.\d+)?(?:ms|s|px)?\b", re.IGNORECASE)
_ALARMING = re.compile(r"^(?!\s).*(error|exception|panic|fatal|assert|abort|fault).*", re.IGNORECASE | re.MULTILINE)
_FUNCTION = re.compile(r'^  File ".*", line \d+, in (.*)', re.MULTILINE)
ENDED_TO_KEEP_SAVES = "The playthrough was ended here, as a key might have changed your saved games."


class Trouble(NamedTuple):
    """One sighting of a fault. All sightings with the same kind and sign make one finding."""

    kind: FindingKind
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
    gist: str = ""
    """The state without what moves by itself. It is empty where a driver can't tell the two apart."""
    offers_all: bool = True
    """It is false if a player has inputs that the actions only sample, as on a canvas. No dead end is claimed there."""

    @property
    def sight(self) -> str:
        """A screen is news if its sight is new."""
        return self.gist or self.state

    def shows(self, kind: FindingKind, sign: str) -> bool:
        return any(each.kind == kind and each.sign == sign for each in self.troubles)


class DriverSetup(NamedTuple):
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
    """Screens are to have their pictures and gists, which a replay can do without."""

    def start(self, seed: str, persona: str) -> Screen:
        """Starts a fresh game, and first ends the one that was being played."""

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
    causes = [each[0] for each in _ALARMING.finditer(output[-4000:])]
    if not causes:
        return Trouble("crash", f"The game {how} {_after(action)}", f"{how} {action}")
    cause = first_line(causes[-1], 200)
    functions = _FUNCTION.findall(output)
    innermost = functions[-1] if functions else ""
    return Trouble("crash", f"The game {how}: {cause}", without_numbers(cause) + innermost)


def hang(action: str | None, how: str = "gives no answer", advice: str = "") -> Trouble:
    title = f"The game {how} {_after(action)}"
    return Trouble("hang", f"{title}. {advice}" if advice else title, str(action).removeprefix(HURRIED))


def error(message: str) -> Trouble:
    title = first_line(message, 200)
    return Trouble("error", title, without_numbers(title))
