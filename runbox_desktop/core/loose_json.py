"""JSON as engines and scripts really write it."""

import json
import logging
import math
import re
from typing import Any

from pydantic_core import from_json

from runbox_desktop.core.problems import RunWarning, Unreadable

MAX_DEPTH = 64
# It logs what it could not decode, which a warning says here. With no handler at all, Python prints that.
logging.getLogger("bs4").addHandler(logging.NullHandler())

_STRING = r'"(?:[^"\\]|\\.)*+"'
_NOT_FINITE = r"[+-]?(?:nan(?:\(\w*\))?|inf(?:inity)?|1\.\#(?:inf|ind|qnan)0*)"
_UNTIDY = re.compile(rf"{_STRING}|(,(?=\s*[\]}}]))|(?<![\w.])({_NOT_FINITE})(?!\w)", re.IGNORECASE)
# Godot writes infinity as 1e99999, which is valid JSON.
_has_huge_exponent = re.compile(rb"e\+?\d{3}|E\+?\d{3}").search
NON_FINITE = RunWarning("non-finite", "A value is NaN or infinite, and is read as null.")
is_non_finite_word = re.compile(_NOT_FINITE, re.IGNORECASE).fullmatch


def loads(data: bytes, name: str, warnings: list[RunWarning]) -> Any:
    """Parse JSON in any usual encoding, allowing trailing commas and reading NaN and infinities as null."""
    try:
        try:
            tidy = not _has_huge_exponent(data)
            value = from_json(data, allow_inf_nan=False) if tidy else _loads_untidy(data, name, warnings)
        except ValueError:
            value = _loads_untidy(data, name, warnings)
    except json.JSONDecodeError as error:
        raise _syntax_error(name, error) from error
    except RecursionError as error:
        raise _too_deep(name) from error
    except ValueError as error:
        raise Unreadable(f"{name} has a number with thousands of digits.", "Write it as a string.") from error
    if data.count(b"{") + data.count(b"[") > MAX_DEPTH and _deeper_than(value, MAX_DEPTH):
        raise _too_deep(name)
    return value


def loads_unicode(data: bytes, name: str) -> Any:
    """Like `loads`, but it refuses to guess an encoding, as a wrongly guessed letter would be stored for good."""
    warnings: list[RunWarning] = []
    value = loads(data, name, warnings)
    if any(each.code == "not-utf8" for each in warnings):
        raise Unreadable(f"{name} is not Unicode (UTF-8), so its letters can't be read for sure.", "Save it as UTF-8.")
    return value


def text_of(data: bytes, name: str, warnings: list[RunWarning]) -> str:
    # It takes longer to import than a tidy project takes to list.
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "windows-1252"])
    if decoded.original_encoding == "windows-1252" or decoded.contains_replacement_characters:
        warnings.append(RunWarning("not-utf8", f"{name} is not UTF-8, and is read as Windows-1252."))
    return decoded.unicode_markup or ""


def _loads_untidy(data: bytes, name: str, warnings: list[RunWarning]) -> Any:
    def not_finite() -> None:
        if NON_FINITE not in warnings:
            warnings.append(NON_FINITE)

    def tidy(match: re.Match[str]) -> str:
        if match[2]:
            not_finite()
            return "null"
        return " " if match[1] else match[0]

    def parse_float(digits: str) -> float | None:
        value = float(digits)
        if math.isfinite(value):
            return value
        not_finite()
        return None

    return json.loads(_UNTIDY.sub(tidy, text_of(data, name, warnings)), parse_float=parse_float, strict=False)


def _syntax_error(name: str, error: json.JSONDecodeError) -> Unreadable:
    rewrite = "Record it again. Write the file under another name and rename it when it is whole."
    if not error.doc.strip(" \t\r\n\0"):
        return Unreadable(f"{name} is empty.", rewrite)
    if error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
        return Unreadable(f"{name} is cut off at line {error.lineno}.", rewrite)
    return Unreadable(
        f"{name} is not JSON at line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at').lower()}.",
        "Correct it there, or write the file with a JSON library.",
    )


def _too_deep(name: str) -> Unreadable:
    return Unreadable(f"{name} nests deeper than the limit of {MAX_DEPTH}.", "Flatten the data.", "over-limit")


def _deeper_than(value: Any, limit: int) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limit):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True
