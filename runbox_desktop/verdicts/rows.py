"""A verdict as JSON, in the store and in an exported file."""

from collections.abc import Callable
from datetime import UTC, datetime

from pydantic_core import SchemaValidator, core_schema, to_json

from runbox_desktop.core.fields import FLAG, TEXT, WHOLE, instance_of, list_of, one_of, or_none, plain
from runbox_desktop.core.verdict import Answer, Judged, Kind, Mark, Source, Verdict

_NAME = core_schema.str_schema(min_length=1)
_FIGURE = or_none(core_schema.float_schema(allow_inf_nan=False))
_MOMENT = core_schema.datetime_schema(tz_constraint="aware", ge=datetime(1970, 1, 1, tzinfo=UTC))

JUDGED = instance_of(
    Judged,
    {"key": _NAME, "label": TEXT},
    {
        "digest": or_none(TEXT),
        "clip_size": or_none(WHOLE),
        "frames": or_none(WHOLE),
        "measured": _FIGURE,
        "claimed": _FIGURE,
    },
    "forbid",
)
_VERDICT = instance_of(
    Verdict,
    {"id": _NAME, "at": _MOMENT, "source": one_of(Source), "kind": one_of(Kind)},
    {
        "runs": core_schema.tuple_schema([JUDGED], variadic_item_index=0),
        "mark": or_none(one_of(Mark)),
        "answer": or_none(one_of(Answer)),
        "tick": or_none(WHOLE),
        "blind": FLAG,
        **dict.fromkeys(("note", "question", "pick", "undoes"), or_none(TEXT)),
    },
    "forbid",
)

read_row: Callable[[str], Verdict] = SchemaValidator(_VERDICT).validate_json
read_rows: Callable[[str], list[Verdict]] = SchemaValidator(list_of(_VERDICT)).validate_json


def row_of(verdict: Verdict) -> str:
    row = to_json(plain(verdict, nulls=False)).decode()
    # One row that can't be read back would make the whole store look damaged.
    read_row(row)
    return row
