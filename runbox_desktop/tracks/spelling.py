"""How engines and spreadsheets spell numbers, flags and vectors in a cell."""

import re
from collections.abc import Callable


def _matcher(pattern: str) -> Callable[[str], re.Match[str] | None]:
    return re.compile(pattern, re.ASCII | re.IGNORECASE).fullmatch


FLAGS = {"true": 1.0, "false": 0.0}

is_missing = _matcher(r"[-+]?(nan(\(\w*\))?|inf(inity)?|1\.#\w+|∞)|<?null>?|none|nil|#?n/?a|#div/0!|undefined|-|")
"""What engines write for a number or a flag that they do not have. In a state, these are words like any other."""
is_surely_missing = _matcher(r".*(nan|inf|null).*|")
"""Those of the above that are no state, even in a column that has nothing else. "none" may well be one."""
is_plain_number = _matcher(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?")
has_decimal_comma = _matcher(r"[-+]?\d*,\d+(e[-+]?\d+)?")
may_have_thousands_comma = _matcher(r"[-+]?[1-9]\d{0,2},\d{3}")
is_formatted_number = _matcher(r"[-+(]?[$€£]?\d[\d.,'’ \xa0\u202f]*[%)]?")
is_bracketed_amount = _matcher(r"\((\d{1,3}(,\d{3})+(\.\d+)?|\d+,\d+)\)")
"""A spreadsheet writes a negative amount as (1,234), which looks like a vector."""

_bracketed = _matcher(r"<?(?:\w*vec\w*|point\w*|quat\w*|float\d|array)?[(\[{<](.*?)[)\]}>]>?")
_labelled = _matcher(r"x[=:].*")
_LABEL = re.compile(r"\b([xyzw])[=:] ?", re.IGNORECASE)
_SEPARATOR = re.compile(r" ?[,;] +|;| +")
AXES = "xyzw"


def numbers_of_vector(word: str) -> list[float] | None:
    """The numbers of (1, 2), [1, 2, 3], Vector2(1, 2), {X:1 Y:2}, X=1 Y=2 and the like. None for any other word."""
    if match := _bracketed(word):
        inside = match[1].strip()
    elif _labelled(word):
        inside = word
    else:
        return None
    if not AXES.startswith("".join(_LABEL.findall(inside)).lower()):
        return None
    inside = _LABEL.sub("", inside)
    parts = _SEPARATOR.split(inside)
    if len(parts) == 1:
        parts = inside.split(",")
    if len(parts) < 2 or not all(part and (is_plain_number(part) or is_missing(part)) for part in parts):
        return None
    return [float(part) if is_plain_number(part) else float("nan") for part in parts]
