"""A playtest on disk: playtest.json, and a file for each playthrough with a line for each step."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, Field, FiniteFloat

from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.playtest.exploring.record import SearchRecord
from runbox_desktop.sources.playtest.personas import Persona
from runbox_desktop.sources.playtest.screen import FindingKind, Screen, Trouble
from runbox_desktop.system.documents import Stored, write_object
from runbox_desktop.system.files import write_text
from runbox_desktop.system.sharing import open_shared

PLAYTESTS = "(playtests)"
"""The game that playtests are listed under."""
NAME = "playtest.json"
REPORT_NAME = "report.md"
Seed = int | str
_Name = Annotated[str, Field(pattern=r"^[\w-]+$")]
_Picture = Annotated[str, Field(pattern=r"^\w+\.png$")]
Verified = Literal["still-there", "gone", "diverged"]
_SEVERITIES = {
    "crash": "high",
    "hang": "high",
    "dead-end": "high",
    "out-of-world": "high",
    "error": "medium",
    "impression": "low",
}
_encode = json.JSONEncoder(check_circular=False).encode


def playtests_folder(project_folder: Path) -> Path:
    return project_folder / ".runbox" / "playtests"


class Finding(BaseModel, defer_build=True):
    id: _Name
    kind: FindingKind
    status: Literal["reproduced", "flaky", "unconfirmed"]
    title: str
    sign: str
    playthrough: _Name
    step: int
    seed: Seed
    persona: str
    repro: list[str]
    screen: str = ""
    seen_in: dict[str, int] = {}
    """The playthroughs that met it, each with its step."""
    verified: Verified | None = None
    picture: _Picture | None = None
    awaits: Literal["proof", "shrinking"] | None = None
    """A finding is stored as soon as it is met, and this is the next thing to be done with it."""
    is_shortest: bool = True
    """It is false until shrinking has run to its end."""
    scenario: str | None = None
    """Only a finding of a search has one, and a tape. Its `step` is a tick of that tape."""
    place: tuple[FiniteFloat, ...] = ()
    approach: tuple[FiniteFloat, ...] = ()
    """Where the player is just before. A later build's replay proves nothing if it is not there."""

    def tape_in(self, folder: Path) -> Path | None:
        return folder.absolute() / f"finding-{self.id}.toml" if self.scenario else None

    @property
    def severity(self) -> str:
        return _SEVERITIES[self.kind]

    @property
    def replay(self) -> str:
        """The name of the playthrough that shows it best."""
        return f"finding-{self.id}" if self.has_own_replay else self.playthrough

    @property
    def has_own_replay(self) -> bool:
        return self.status == "reproduced" and not self.awaits


def finding_id(game: str, trouble: Trouble) -> str:
    return hashlib.sha256(_encode([game, trouble.kind, trouble.sign]).encode()).hexdigest()[:10]


class Furthest(BaseModel, defer_build=True):
    """The last step of a playthrough that showed something new."""

    step: int
    text: str
    picture: _Picture | None = None


class Playthrough(BaseModel, defer_build=True):
    name: _Name
    persona: str
    seed: Seed
    actions: int = 0
    screens: int = 0
    """How many different ones."""
    ended: str = ""
    """Empty until it is over."""
    last: str = ""
    furthest: Furthest | None = None
    trap: int | None = None
    """The step that led into a dead end."""


class ModelUse(BaseModel, defer_build=True):
    name: str
    url: str
    pictures: bool = False
    max_tokens: int = 200_000
    max_seconds: float = 1800
    tokens: int = 0
    limit_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    reply_format: Literal["json_schema", "json_object", "text"] = "json_schema"
    tokens_a_turn: int = Field(1000, gt=0)
    """This and the two fields above it change as the server's answers show what it needs."""


class Playtest(Stored):
    game: str
    started_at: AwareDatetime
    personas: dict[str, Persona] = Field(min_length=1)
    playthroughs: list[Playthrough]
    model: ModelUse | None = None
    findings: list[Finding] = []
    remarks: list[str] = []
    """Why the playtest could not be played to its end."""
    warnings: dict[str, str] = {}
    """Why its result is worth less than it seems, by a code such as `input-changed-nothing`."""
    awaits_checks: bool = False
    """It has yet to be checked for what it should warn of."""
    search: SearchRecord | None = None
    """For a game that is searched tick by tick, which has no playthroughs."""

    @property
    def finished(self) -> bool:
        is_played = bool(self.search.ended) if self.search else all(each.ended for each in self.playthroughs)
        return is_played and not self.awaits_checks and not any(each.awaits for each in self.findings)

    @classmethod
    def at(cls, folder: Path) -> "Playtest":
        return cls.read(folder / NAME, "Name a folder in .runbox/playtests.")

    def write(self, folder: Path) -> None:
        write_object(folder / NAME, self.model_dump(mode="json"))


class Step(NamedTuple):
    action: str | None
    """None for the screen that the game starts with."""
    text: str
    state: str
    actions: Sequence[str]
    ended: Any = ""
    troubles: Sequence[Trouble] = ()
    notes: Sequence[str] = ()
    picture: str | None = None
    """A file in `pictures`."""
    remark: str = ""
    missed: bool = False
    """The action was not there to be taken, or the model gave none. The screen is the one before."""
    gist: str = ""

    @property
    def screen(self) -> Screen:
        return Screen(self.text, self.state, self.actions, self.ended, self.troubles, self.notes, gist=self.gist)


class StepWriter:
    """Writes each step, unbuffered, before the next is played, so that a killed runner loses none."""

    def __init__(self, folder: Path, name: str, earlier: Sequence[Step] = ()) -> None:
        self._folder = folder
        self._actions: Sequence[str] | None = None
        path = folder / f"{name}.jsonl"
        write_text(path, '{"version": 1}\n' + "".join(map(self._line, earlier)))
        self._file = path.open("ab", 0)

    def add(self, action: str | None, screen: Screen, remark: str = "", *, missed: bool = False) -> Step:
        picture = self._store_picture(screen.picture) if screen.picture else None
        step = Step(
            action,
            screen.text,
            screen.state,
            screen.actions,
            screen.ended,
            screen.troubles,
            screen.notes,
            picture,
            remark,
            missed,
            screen.gist,
        )
        self._file.write(self._line(step).encode())
        return step

    def close(self) -> None:
        self._file.close()

    def _store_picture(self, png: bytes) -> str:
        name = f"{hashlib.sha256(png).hexdigest()[:20]}.png"
        path = self._folder / "pictures" / name
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(png)
        return name

    def _line(self, step: Step) -> str:
        """Leaves out what is empty, a state that is the text, and actions that are those of the step before."""
        row: dict[str, Any] = {"action": step.action, "text": step.text}
        if step.state != step.text:
            row["state"] = step.state
        if step.actions != self._actions:
            row["actions"] = self._actions = step.actions
        for name in ("ended", "troubles", "notes", "picture", "remark", "missed", "gist"):
            if value := getattr(step, name):
                row[name] = value
        return _encode(row) + "\n"


def read_steps(folder: Path, name: str) -> list[Step]:
    """Reads a playthrough, up to a line that a killed runner left unfinished."""
    steps: list[Step] = []
    try:
        with open_shared(folder / f"{name}.jsonl") as file, suppress(ValueError, TypeError, KeyError):
            steps.extend(_steps_in(iter(file), folder))
    except FileNotFoundError:
        pass
    except OSError as error:
        raise Refusal(f"{folder / name}.jsonl can't be read: {error.strerror}. Check its permissions.") from error
    return steps


def _steps_in(lines: Iterator[bytes], folder: Path) -> Iterator[Step]:
    if json.loads(next(lines, b""))["version"] != 1:
        raise Refusal(f"{folder} has a playthrough from a newer release. Upgrade Runbox Desktop.")
    actions = ()
    for row in map(json.loads, lines):
        actions = row.get("actions", actions)
        troubles = [Trouble(*each) for each in row.get("troubles", ())]
        yield Step(**{"state": row["text"], **row, "actions": actions, "troubles": troubles or ()})
