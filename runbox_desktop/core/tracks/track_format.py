"""How `result.json` and `runbox.toml` describe tracks: the view that puts them on a picture, and named measures."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from runbox_desktop.core.ranges import Name
from runbox_desktop.core.runs.events import fold
from runbox_desktop.core.text import excerpt, field_path

TRACKS_NAMES = ("tracks.csv", "tracks.jsonl")
NO_STATE = "(nothing)"
"""The value of a state that has none."""
SOUND_NAMES = ("clip.wav", "clip.ogg")
MOST_TRACKS, MOST_VALUES, MOST_TRACK_BYTES = 512, 20_000_000, 512 << 20

MeasureKind = Literal["ticks", "change", "min", "max", "range", "mean", "height", "distance", "to_max"]
_Finite = Annotated[float, Field(ge=-1e9, le=1e9)]


def _as_pair(value: Any) -> Any:
    """An engine writes a vector as an object."""
    return (value["x"], value["y"]) if isinstance(value, dict) and value.keys() == {"x", "y"} else value


class _LooselySpelled(BaseModel):
    """Its keys may be spelled in any case, with or without underscores. A null is a key that is left out."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _respelled(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        names = {fold(key): key for key in keys}
        return {names.get(fold(str(key)), key): each for key, each in value.items() if each is not None}


class View(_LooselySpelled):
    """A point is at (point − camera) × scale + offset in the clip's pixels. `y_up` negates y before the offset.

    With `projection`, the tracks NAME.0 to NAME.11 are a 3 × 4 matrix that takes (x, y, z, 1) there instead.
    """

    camera: Name | None = None
    scale: Annotated[float, Field(gt=0, le=1e9)] = 1
    offset: Annotated[tuple[_Finite, _Finite], BeforeValidator(_as_pair)] = (0, 0)
    y_up: bool = False
    projection: Name | None = Field(None, exclude_if=lambda value: value is None)
    points: tuple[Name, ...] | None = Field(None, exclude_if=lambda value: value is None)
    """The points that are places in the world, which a velocity is not. None means all of them."""


class NamedMeasure(_LooselySpelled):
    start: Name = Field(alias="from")
    end: Name = Field(alias="to")
    abort: str = Field("death", alias="abortOn")
    by: Name | None = None
    track: Name | None = None
    axis: Name | None = None
    take: MeasureKind | None = None
    unit: str | None = None

    @model_validator(mode="after")
    def _says_what_to_take(self) -> Self:
        if self.track and self.axis:
            raise ValueError("It has both a track and an axis. Keep one")
        if self.axis and self.taken not in ("ticks", "change"):
            raise ValueError(f"An axis has only a change, and no {self.take}. Name a track")
        if not (self.track or self.axis) and self.taken != "ticks":
            raise ValueError(f"It takes a {self.take}, but of nothing. Name a track")
        return self

    @property
    def taken(self) -> MeasureKind:
        return self.take or ("change" if self.track or self.axis else "ticks")

    @property
    def is_in_ticks(self) -> bool:
        return self.taken in ("ticks", "to_max")

    @property
    def meaning(self) -> tuple[str | None, ...]:
        """A value that is equal for two measures that measure the same, however they are written."""
        what = (None, None) if self.taken == "ticks" else (self.track, self.axis and fold(self.axis))
        return self.start, self.end, self.abort, self.by and fold(self.by), self.taken, *what

    @property
    def text(self) -> str:
        what = "ticks" if self.taken == "ticks" else f"{self.taken} of {self.track or self.axis}"
        text = f"{what} from {self.start} to {self.end}"
        if self.by:
            text += f" by {self.by}"
        if self.abort not in ("death", ""):
            text += f" unless {self.abort}"
        return text

    @property
    def as_written(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True, exclude_defaults=True)


def why_not_a_measure(error: ValidationError) -> str:
    first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = field_path(first["loc"])
    if first["type"] == "value_error":
        return f"{first['ctx']['error']}."
    if first["type"] == "extra_forbidden":
        keys = ", ".join(field.alias or name for name, field in NamedMeasure.model_fields.items())
        return f'"{key}" is not one of its keys, which are {keys}.'
    if first["type"] == "missing":
        return f'It lacks "{key}". Name an event, or a moment such as on_floor:off.'
    if not key:
        return f'It is {excerpt(first["input"])}. Give it "from", "to" and "take".'
    expected = f"one of {', '.join(get_args(MeasureKind))}" if key == "take" else "text"
    return f'"{key}" is {excerpt(first["input"])}. Write {expected}.'
