"""A playtest on disk: playtest.json, and a file for each playthrough with a line for each step."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, Field

from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.playtest.personas import Persona
from runbox_desktop.sources.playtest.screen import Kind, Screen, Trouble
from runbox_desktop.system.documents import Stored, write_object
from runbox_desktop.system.files import write_text
from runbox_desktop.system.sharing import open_shared

PLAYTESTS = "(playtests)"
"""The game that playtests are listed under."""
NAME = "playtest.json"
REPORT_NAME = "report.md"
Seed = int | str
_Name = Annotated[str, Field(pattern=r"^[\w-]+$")]
_SEVERITIES = {"crash": "high", "hang": "high", "dead-end": "high", "error": "medium", "impression": "low"}
_encode = json.JSONEncoder(check_circular=False).encode


def playtests_folder(project_folder: Path) -> Path:
    return project_folder / ".runbox" / "playtests"


class Finding(BaseModel, defer_build=True):
    id: _Name
    kind: Kind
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
    verified: Literal["still-there", "gone", "diverged"] | None = None

    @property
    def severity(self) -> str:
        return _SEVERITIES[self.kind]

    @property
    def replay(self) -> str:
        """The name of the playthrough that shows it best."""
        return f"finding-{self.id}" if self.status == "reproduced" else self.playthrough


def finding_id(game: str, trouble: Trouble) -> str:
    return hashlib.sha256(_encode([game, trouble.kind, trouble.sign]).encode()).hexdigest()[:10]


class Playthrough(BaseModel, defer_build=True):
    name: _Name
    persona: str
    seed: Seed
    actions: int = 0
    screens: int = 0
    """How many different ones."""
    ended: str = ""
    """Empty until it is over, and its findings are proved."""
    last: str = ""
    trap: int | None = None
    """The step that led into a dead end."""


class ModelUse(BaseModel, defer_build=True):
    name: str
    url: str
    pictures: bool = False
    max_tokens: int = 200_000
    max_seconds: float = 1800
    tokens: int = 0


class Playtest(Stored):
    game: str
    started_at: AwareDatetime
    personas: dict[str, Persona]
    playthroughs: list[Playthrough]
    model: ModelUse | None = None
    findings: list[Finding] = []
    remarks: list[str] = []

    @property
    def finished(self) -> bool:
        return all(each.ended for each in self.playthroughs)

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

    @property
    def screen(self) -> Screen:
        return Screen(*self[1:7])


class StepWriter:
    """Each step is with the system before the next is played, so a killed runner loses none."""

    def __init__(self, folder: Path, name: str, earlier: Sequence[Step] = ()) -> None:
        self._folder = folder
        self._actions: Sequence[str] | None = None
        write_text(path := folder / f"{name}.jsonl", '{"version": 1}\n' + "".join(map(self._line, earlier)))
        self._file = path.open("ab", 0)

    def add(self, action: str | None, screen: Screen, remark: str = "", *, missed: bool = False) -> Step:
        picture = screen.picture and f"{hashlib.sha256(screen.picture).hexdigest()[:20]}.png"
        if picture and not (path := self._folder / "pictures" / picture).exists():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(screen.picture or b"")
        step = Step(action, *screen[:6], picture or None, remark, missed)
        self._file.write(self._line(step).encode())
        return step

    def close(self) -> None:
        self._file.close()

    def _line(self, step: Step) -> str:
        row: dict[str, Any] = {"action": step.action, "text": step.text}
        if step.state != step.text:
            row["state"] = step.state
        if step.actions != self._actions:
            row["actions"] = self._actions = step.actions
        if any(step[4:]):
            row |= {name: value for name, value in zip(Step._fields[4:], step[4:], strict=True) if value}
        return _encode(row) + "\n"


def read_steps(folder: Path, name: str) -> list[Step]:
    """Up to a line that a killed runner left unfinished."""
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
        actions, troubles = row.get("actions", actions), [Trouble(*each) for each in row.get("troubles", ())]
        yield Step(**{"state": row["text"], **row, "actions": actions, "troubles": troubles or ()})
