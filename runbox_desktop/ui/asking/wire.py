"""A question and its reply, each as one line of JSON."""

from collections.abc import Callable

from pydantic_core import SchemaValidator, core_schema, to_json

from runbox_desktop.core.fields import FLAG, TEXT, instance_of, one_of, or_none, plain
from runbox_desktop.core.verdict import Answer
from runbox_desktop.services.opening import Question, Reply
from runbox_desktop.verdicts.rows import JUDGED

_VERSION = 1

_QUESTION = instance_of(
    lambda version, **fields: Question(**fields),
    {"version": core_schema.literal_schema([_VERSION]), "a": JUDGED, "b": JUDGED, "text": TEXT},
    {"blind": FLAG, "timeout": or_none(core_schema.float_schema())},
    "ignore",
)
_REPLY = instance_of(
    Reply,
    {},
    {"answer": or_none(one_of(Answer)), **dict.fromkeys(("winner", "note", "reason"), or_none(TEXT))},
    "ignore",
)

read_question: Callable[[bytes], Question] = SchemaValidator(_QUESTION).validate_json
read_reply: Callable[[bytes], Reply] = SchemaValidator(_REPLY).validate_json


def line_of(message: Question | Reply) -> bytes:
    return to_json({"version": _VERSION, **plain(message._asdict())}) + b"\n"
