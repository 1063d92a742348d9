"""The messages between Runbox Desktop and a running game. docs/protocol.md describes them for the game's end."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

VERSION = 2
POINTER_AT = "pointer:at"
POINTER_BY = "pointer:by"
SURVEY_NAME = "survey.json"
"""In the folder of a take that asked for a survey."""

Cell = bool | int | float | str
Button = Literal["again", "swap", "better", "same"]
"""What F5, F6, F7 and F8 mean."""


class _Message(BaseModel, frozen=True, defer_build=True):
    """Fields that this release does not know are passed over."""


class InputChange(_Message, frozen=True):
    """An action, key, button or stick takes a new strength, or the pointer moves, just before this tick."""

    tick: int
    name: str
    strength: float = 0
    x: float = 0
    y: float = 0
    actions: list[str] = []
    """For a key or a button that a person presses: the actions that it is bound to."""


class Start(_Message, frozen=True):
    """Tells the game, which has not loaded yet, what to watch and what to change."""

    kind: Literal["start"] = "start"
    seed: str
    rate: int
    stride: int
    """Ticks for each frame."""
    first_tick: int = 0
    """The ticks before it are played, and not sampled."""
    by_person: bool = False
    hand_over_at: int = 0
    """If it is not 0, the ticks before it are replayed, and a person plays the rest."""
    survey: bool = False
    may_reload: bool = False
    """Whether a `Reload` may come."""
    with_view: bool = True
    """Whether the camera's track and the projections are wanted."""
    window: tuple[int, int] | None = None
    tracks: dict[str, str] = {}
    signals: dict[str, str] = {}
    parameters: list[str] = []
    """The paths whose values and origins the summary is to give."""
    required: list[str] = []
    """The run fails if one of these paths is never found."""
    values: dict[str, Cell] = {}
    """By path, the values that are not in the copy, and are set on the running game."""
    at_start: dict[str, Any] = {}
    """By path, what the tape sets once."""
    copy_path: str = Field("", serialization_alias="copy")
    """An archive of changed files, which this run sees in place of the game's own."""
    settings: dict[str, str] = {}


class StartByHand(Start, frozen=True):
    """The start of a game that a person is to play. The first `PutInHand` follows it."""

    inputs: list[InputChange] = []
    """The tape before `first_tick`, which is played before the person takes over."""
    environment: dict[str, str] = {}
    """The take's variables, which a process that was started ahead could not be given."""
    position: tuple[int, int] | None = None
    """Where the person had put the window of the process before this one."""


class PutInHand(_Message, frozen=True):
    """Sets values and the label in one frame. `turn` is the number by which the game names these values from now on."""

    kind: Literal["put"] = "put"
    turn: int
    label: str
    values: dict[str, Cell] = {}


class ShowLabel(_Message, frozen=True):
    kind: Literal["label"] = "label"
    label: str


class Play(_Message, frozen=True):
    kind: Literal["play"] = "play"
    ticks: int
    inputs: list[InputChange] = []


class SetValues(_Message, frozen=True):
    kind: Literal["set"] = "set"
    values: dict[str, Cell]


class Remember(_Message, frozen=True):
    kind: Literal["remember"] = "remember"


class GoBack(_Message, frozen=True):
    kind: Literal["go_back"] = "go_back"
    bookmark: int


class Reload(_Message, frozen=True):
    """The game loads its scene again, and waits before tick 0."""

    kind: Literal["reload"] = "reload"
    first_tick: int


class MarkOutput(_Message, frozen=True):
    """The game prints a mark where it prints its errors. Once that is read, so are all errors before it."""

    kind: Literal["mark"] = "mark"


class Finish(_Message, frozen=True):
    kind: Literal["finish"] = "finish"


class Hello(_Message, frozen=True):
    kind: Literal["hello"]
    protocol: int
    token: str
    saves: str = ""
    """The folder where the game keeps its saves."""


class GameEvent(_Message, frozen=True):
    tick: int
    name: str


class Played(_Message, frozen=True):
    """The answer to `Play`."""

    kind: Literal["played"]
    rows: list[dict[str, Cell]]
    """The tracks of each tick that was sampled."""
    projections: list[list[float]] = []
    """For each row, 12 numbers that take a place in the world to the picture, or none."""
    picture_size: tuple[int, int] = (0, 0)
    events: list[GameEvent] = []
    inputs: list[InputChange] = []
    """What a person did."""
    ended: str = ""
    """Why the game ended by itself, if it did. The summary then follows unasked."""


class NodeOrigin(_Message, frozen=True):
    scenes: list[tuple[str, str]]
    script: str


class SurveyedNode(_Message, frozen=True):
    key: str
    """The same in every run of a tape. Its parent's key and a slash begin it."""
    path: str
    type: str
    role: Literal["body", "solid", "camera", "placed", "other"]
    """A body moves by physics, a solid only collides, and all but "other" have a place."""
    origin: NodeOrigin
    born: int = 0
    reads_input: bool = False
    trail: str = ""
    """Base64 of 32-bit rows, one for each change: the tick, its place in its parent, and its three angles."""
    state_member: str = ""
    """The member that holds its state or its animation."""
    states: int = 0
    """How many values that member had."""
    tracks: dict[str, str] = {}
    """For each usual track that it has, such as `on_floor`, the member that holds it."""


class Survey(_Message, frozen=True):
    """The nodes that moved or turned, and those that may be part of a player."""

    nodes: list[SurveyedNode] = []
    still: list[str] = []
    """The keys of the other nodes that have a place."""
    until: int = 0
    """The trails cover the ticks before this one."""
    instances: dict[str, int] = {}
    """For each scene, the most that there were of it at once."""
    scripts: list[str] = []
    """The game's own scripts that were loaded, where the nodes do not tell."""


class Summary(_Message, frozen=True):
    """The game's last message."""

    kind: Literal["summary"]
    values: dict[str, Cell] = {}
    origins: dict[str, NodeOrigin] = {}
    replaced: list[str] = []
    """The tracks whose node was replaced by one that could not be followed."""
    view: dict[str, Any] = {}
    window: tuple[int, int] | None = None
    not_taped: list[str] = []
    stand_ins_used: list[str] = []
    uses_screen: bool = False
    """The game asks what is on the screen, which only a display can tell."""
    waits_for_sound: bool = False
    survey: Survey | None = None


class Refused(_Message, frozen=True):
    """The game can't go on, in place of any answer."""

    kind: Literal["refused"]
    message: str
    try_again: bool = False


class InHand(_Message, frozen=True):
    """The answer to `PutInHand`: the person now plays with that turn's values."""

    kind: Literal["in_hand"]
    turn: int


class NeedsRestart(_Message, frozen=True):
    """The other answer to `PutInHand`: nothing was changed, as the running game can't take these values."""

    kind: Literal["needs_restart"]
    turn: int


class Pressed(_Message, frozen=True):
    """The person pressed one of our keys, while the game had this turn's values."""

    kind: Literal["pressed"]
    button: Button
    turn: int


class Moved(_Message, frozen=True):
    kind: Literal["moved"]
    position: tuple[int, int]


ToGame = Start | Play | SetValues | Remember | GoBack | Reload | MarkOutput | Finish | PutInHand | ShowLabel
FromGame = Hello | Played | Summary | Refused | InHand | NeedsRestart | Pressed | Moved
FROM_GAME: TypeAdapter[FromGame] = TypeAdapter(Annotated[FromGame, Field(discriminator="kind")])
