"""Values whose type the contract leaves to the game."""

import json
import math
import re
from typing import Any

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][+-]?[0-9]{1,2})?")
_FLAGS = {"true": True, "false": False}


def unquote(value: Any) -> Any:
    """The number or flag that a shell script wrote as text. Anything else is left as it is."""
    if not isinstance(value, str):
        return value
    if _NUMBER.fullmatch(value):
        return json.loads(value)
    return _FLAGS.get(value.lower(), value)


def number(value: Any) -> float | None:
    value = unquote(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) > 1e300:
        return None
    return float(value) if math.isfinite(value) else None


def same(a: Any, b: Any) -> bool:
    """Equal as a person reads them: 1 is 1.0, but not true."""
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)


def whole_characters(text: str) -> str:
    """Replaces each half of a character, which a shell in another encoding can hand over and which can't be stored."""
    return text.encode("utf-8", "replace").decode()


def is_about(a: Any, b: Any) -> bool:
    """`same`, for a value that has been through an engine's 32-bit floats or a shell's quotes."""
    one, other = number(a), number(b)
    if one is None or other is None:
        return same(unquote(a), unquote(b))
    return math.isclose(one, other, rel_tol=1e-6)
