"""The fields of a ledger row that figures are made from. The rest is read from the file when it is shown."""

import hashlib
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, NotRequired

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from runbox_desktop.core import loose_json
from runbox_desktop.core.problems import Unreadable
from runbox_desktop.core.text import excerpt, field_path
from runbox_desktop.system.sharing import open_shared

_Count = Annotated[int, Field(ge=0, le=10**15)] | None
_Amount = Annotated[float, Field(ge=0, le=1e15)] | None
_Name = Annotated[str, Field(min_length=1)]
_TEXTS = ConfigDict(coerce_numbers_to_str=True)


class _Audit(TypedDict, total=False):
    clean: bool | None


_RoundTrip = TypedDict("_RoundTrip", {"pass": bool | None}, total=False)


class _Outcome(TypedDict, total=False):
    levels: _Count
    win: _Count
    full_solve: bool | None
    full: bool | None
    replay_verified: bool | None
    audit: _Audit | None
    openworld_roundtrip: _RoundTrip | str | None
    actions: list[Any] | Annotated[dict[str, Any], Field(max_length=0)] | None


class _Tokens(TypedDict, total=False):
    total: _Count


class _Transcript(TypedDict, total=False):
    tokens: _Tokens | None
    duration_ms: float | None
    cost_usd: _Amount
    cost_usd_estimated: _Amount


@with_config(_TEXTS)
class _Model(TypedDict, total=False):
    requested_model: str | None
    resolved_model: str | None
    claude_code_version: str | None
    effort: str | None


@with_config(_TEXTS)
class _Row(TypedDict):
    run_id: _Name
    game: _Name
    tier: NotRequired[str | None]
    started_at: NotRequired[Any]
    ended_at: NotRequired[Any]
    memory_tainted: NotRequired[bool | None]
    knowledge_audit: NotRequired[_Audit | None]
    model_config: NotRequired[_Model | None]
    transcript: NotRequired[_Transcript | None]
    transcript_summary: NotRequired[_Transcript | None]
    outcome: NotRequired[_Outcome | None]


_validator = TypeAdapter(_Row).validator
_from_json: Callable[[bytes], dict[str, Any]] = _validator.validate_json
_from_python: Callable[[Any], dict[str, Any]] = _validator.validate_python


def parse(line: bytes) -> Any:
    return loose_json.loads(line, "The line", [])


def read_row(line: bytes) -> dict[str, Any]:
    """Raises Unreadable."""
    try:
        row = _from_json(line)
    except ValidationError:
        try:
            row = _from_python(parse(line))
        except Unreadable as error:
            cause = error.cause.replace("at line 1, ", "at ").replace(" at line 1", "").replace(" at line 2", "")
            raise Unreadable(cause, "Correct or delete the line.", "line-unreadable") from error
        except ValidationError as error:
            first = error.errors()[0]
            path = field_path(part for part in first["loc"] if not str(part).startswith("_"))
            what = (
                "is missing" if first["type"] == "missing" else f"is {excerpt(first['input'])}: {first['msg'].lower()}"
            )
            cause = f'"{path}" {what}.' if path else "The line is not a JSON object."
            raise Unreadable(cause, "Correct or delete the line.", "line-invalid") from error
    return row


def digest_of(line: bytes) -> str:
    return hashlib.sha256(line.strip()).hexdigest()[:24]


class StoredRow(NamedTuple):
    """Where a row is in its ledger."""

    path: str
    offset: int
    length: int
    digest: str

    def read(self) -> dict[str, Any] | None:
        """All of it, or None when the file no longer has it in its place."""
        try:
            with open_shared(self.path) as file:
                file.seek(self.offset)
                line = file.read(self.length)
            return dict(parse(line)) if digest_of(line) == self.digest else None
        except (OSError, Unreadable):
            return None
