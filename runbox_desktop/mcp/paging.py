"""Cutting a command's report into pages, so that no reply floods a model's context."""

import json
from itertools import islice
from typing import Any

Json = dict[str, Any]
PAGE_CHARACTERS = 16_000
_LONGEST_TEXT = 2_000
_MOST_INSIDE = 200


def pages_of(report: Json) -> list[Json]:
    """Short fields come first, and a long list or object goes on over pages. Each page has `page` and `pages`."""
    pages: list[Json] = [{}]
    used = 0
    for name, value in sorted(report.items(), key=lambda each: _size(each[1]) > _LONGEST_TEXT):
        for part in _parts(value):
            if used and used + _size(part) + len(name) > PAGE_CHARACTERS:
                pages.append({})
                used = 0
            page = pages[-1]
            used += _size(part)
            if name not in page:
                page[name] = part
                used += len(name)
            elif isinstance(part, list):
                page[name] = page[name] + part
            else:
                page[name] = page[name] | part
    return [page | {"page": at, "pages": len(pages)} for at, page in enumerate(pages, 1)]


def _size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False))


def _parts(value: Any) -> list[Any]:
    if isinstance(value, list) and value:
        return [[_fitted(each)] for each in value]
    if isinstance(value, dict) and value:
        return [{name[:_LONGEST_TEXT]: _fitted(each)} for name, each in value.items()]
    return [_fitted(value)]


def _fitted(value: Any) -> Any:
    """The value, shortened until it fits a page. What is left out is said in its place."""
    result = _shortened(value, None)
    most = _MOST_INSIDE
    while _size(result) > PAGE_CHARACTERS:
        result = _shortened(value, most)
        most //= 2
    return result


def _shortened(value: Any, most: int | None) -> Any:
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        return f"{value[:_LONGEST_TEXT]}… and {len(value) - _LONGEST_TEXT:,} more characters"
    if not isinstance(value, list | dict):
        return value
    left_out = [f"and {len(value) - most:,} more"] if most is not None and len(value) > most else []
    if isinstance(value, list):
        return [_shortened(each, most) for each in value[:most]] + left_out
    kept = {name[:_LONGEST_TEXT]: _shortened(each, most) for name, each in islice(value.items(), most)}
    return kept | ({"…": left_out[0]} if left_out else {})
