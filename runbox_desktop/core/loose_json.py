"""JSON as engines and scripts really write it."""

import codecs
import json
import math
import re
from typing import Any

from pydantic_core import from_json

from runbox_desktop.core.findings import RunWarning, Unreadable

MAX_DEPTH = 64

_STRING = r'"(?:[^"\\]|\\.)*+"'
_NOT_FINITE = r"[+-]?(?:nan(?:\(\w*\))?|inf(?:inity)?|1\.\#(?:inf|ind|qnan)0*)"
_UNTIDY = re.compile(rf"{_STRING}|(,(?=\s*[\]}}]))|(?<![\w.])({_NOT_FINITE})(?!\w)", re.IGNORECASE)
_BOMS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Godot writes infinity as 1e99999, which is valid JSON.
_has_huge_exponent = re.compile(r"e\+?\d{3}|E\+?\d{3}").search
NON_FINITE = RunWarning("non-finite", "A value is NaN or infinite, and is read as null.")
is_non_finite_word = re.compile(_NOT_FINITE, re.IGNORECASE).fullmatch


def decode(data: bytes, name: str, warnings: list[RunWarning]) -> str:
    encoding = "utf-8"
    if data[:1] != b"{" or data[1:2] == b"\0":
        encoding = next((each for bom, each in _BOMS if data.startswith(bom)), None) or json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        if not encoding.startswith("utf-8"):
            raise Unreadable(f"{name} is not whole {encoding.upper()} text.", "Write it again, as UTF-8.") from error
    warnings.append(RunWarning("not-utf8", f"{name} is not UTF-8, and is read as Windows-1252."))
    return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def decode_unicode(data: bytes, name: str) -> str:
    """For a file in which a guessed letter would be stored for good."""
    guessed: list[RunWarning] = []
    text = decode(data, name, guessed)
    if guessed:
        raise Unreadable(f"{name} is not Unicode (UTF-8), so its letters can't be read for sure.", "Save it as UTF-8.")
    return text


def loads(text: str, name: str, warnings: list[RunWarning]) -> Any:
    """Parse JSON, allowing trailing commas and reading NaN and infinities as null."""
    try:
        try:
            value = _loads_untidy(text, warnings) if _has_huge_exponent(text) else from_json(text, allow_inf_nan=False)
        except (ValueError, TypeError):
            value = _loads_untidy(text, warnings)
    except json.JSONDecodeError as error:
        raise _syntax_error(text, name, error) from error
    except RecursionError as error:
        raise _too_deep(name) from error
    except ValueError as error:
        raise Unreadable(f"{name} has a number with thousands of digits.", "Write it as a string.") from error
    if text.count("{") + text.count("[") > MAX_DEPTH and _deeper_than(value, MAX_DEPTH):
        raise _too_deep(name)
    return value


def _loads_untidy(text: str, warnings: list[RunWarning]) -> Any:
    def not_finite() -> None:
        if NON_FINITE not in warnings:
            warnings.append(NON_FINITE)

    def tidy(match: re.Match[str]) -> str:
        if match[2]:
            not_finite()
            return "null"
        return " " if match[1] else match[0]

    def parse_float(digits: str) -> float | None:
        if math.isfinite(value := float(digits)):
            return value
        not_finite()
        return None

    return json.loads(_UNTIDY.sub(tidy, text), parse_float=parse_float, strict=False)


def _syntax_error(text: str, name: str, error: json.JSONDecodeError) -> Unreadable:
    rewrite = "Record it again. Write the file under another name and rename it when it is whole."
    if not text.strip(" \t\r\n\0"):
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
