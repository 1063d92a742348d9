"""The parts that a format's schema is built from.

They are pydantic's core schemas. Its models would say the same, but take a tenth of a second to import, which every
command and the window's first picture would wait for.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields as fields_of
from dataclasses import is_dataclass
from typing import Any, Literal, get_args

from pydantic_core import CoreConfig, CoreSchema, core_schema

Fields = Mapping[str, CoreSchema]
Extra = Literal["allow", "forbid", "ignore"]

MAX_TICK = 1_000_000_000
MIN_RATE, MAX_RATE = 0.001, 1_000_000

ANY = core_schema.any_schema()
FLAG = core_schema.bool_schema()
TEXT = core_schema.str_schema()
WHOLE = core_schema.int_schema()
TICK = core_schema.int_schema(ge=0, le=MAX_TICK)
RATE = core_schema.float_schema(ge=MIN_RATE, le=MAX_RATE)

or_none = core_schema.nullable_schema
list_of = core_schema.list_schema


def one_of(literal: object) -> CoreSchema:
    return core_schema.literal_schema(list(get_args(literal)))


def by_name(values: CoreSchema) -> CoreSchema:
    return core_schema.dict_schema(TEXT, values)


def object_of(
    required: Fields, optional: Fields, extra: Extra = "allow", config: CoreConfig | None = None
) -> core_schema.TypedDictSchema:
    both = {**required, **optional}
    fields = {name: core_schema.typed_dict_field(schema, required=name in required) for name, schema in both.items()}
    return core_schema.typed_dict_schema(fields, extra_behavior=extra, config=config)


def instance_of(make: Callable[..., object], required: Fields, optional: Fields, extra: Extra) -> CoreSchema:
    """An object whose fields are `make`'s arguments. Extra ones that are allowed go to it as `unknown`."""

    def build(values: dict[str, Any]) -> object:
        known = {name: values.pop(name) for name in (*required, *optional) if name in values}
        return make(**known, unknown=values) if extra == "allow" else make(**known)

    return core_schema.no_info_after_validator_function(build, object_of(required, optional, extra))


def plain(value: Any, *, nulls: bool = True) -> Any:
    """The way back from `instance_of`: dataclasses as dicts, all the way down."""
    if is_dataclass(value):
        own = {field.name: getattr(value, field.name) for field in fields_of(value)}
        for field in fields_of(value):
            if field.metadata.get("sparse") and not own[field.name]:
                del own[field.name]
        unknown = own.pop("unknown", {})
        return {name: plain(each, nulls=nulls) for name, each in own.items() if nulls or each is not None} | unknown
    if isinstance(value, dict):
        return {name: plain(each, nulls=nulls) for name, each in value.items()}
    return [plain(each, nulls=nulls) for each in value] if isinstance(value, list | tuple) else value


def field_path(location: Iterable[int | str]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def excerpt(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 80 else f"{text[:79]}…"
