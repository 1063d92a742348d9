"""Telling what moves on a page by itself from what a player has changed, so that an animation is not news.

A page is cut into *parts*: each line of its tree, each element's attributes, and the cells of its picture. A part that
changes while the player waits is *restless* from then on. The *gist* of a page is its words and its other parts.
No finding rests on a gist, so a wrong guess only costs a persona some steps.
"""

import hashlib
from collections import Counter
from collections.abc import Mapping
from io import BytesIO

from PIL import Image

from runbox_desktop.sources.playtest.screen import without_numbers

Parts = dict[str, object]
_CELL_PIXELS = 24


def parts_of(tree: str, attributes: Mapping[str, str], picture: bytes | None) -> Parts:
    parts: Parts = dict(attributes)
    seen = Counter[str]()
    for line in tree.splitlines():
        words = without_numbers(line)
        seen[words] += 1
        parts[f"line {seen[words]} {words}"] = line
    if picture:
        with Image.open(BytesIO(picture)) as image:
            cells = image.convert("RGB").reduce(_CELL_PIXELS).tobytes()
        for at in range(0, len(cells), 3):
            parts[f"cell {at}"] = cells[at : at + 3]
    return parts


class Motion:
    def __init__(self) -> None:
        self._restless: set[str] = set()

    def watch(self, before: Parts, after: Parts) -> None:
        """There was no input between these two looks."""
        self._restless.update(name for name, value in before.items() if after.get(name, value) != value)

    def gist_of(self, parts: Parts) -> str:
        steady = [(name, None if name in self._restless else value) for name, value in parts.items()]
        return hashlib.sha256(ascii(steady).encode()).hexdigest()[:16]
