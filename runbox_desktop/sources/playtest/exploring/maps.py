"""A playtest's map with its findings, and how two maps differ in words."""

from collections.abc import Sequence
from pathlib import Path

from runbox_desktop.core.text import count_of, scalar
from runbox_desktop.presentation.place_map import MapMark, PlaceMap, alike
from runbox_desktop.sources.playtest.exploring.record import MAP_NAME, StoredMap
from runbox_desktop.sources.playtest.files import Playtest


def read_map(folder: Path, playtest: Playtest) -> PlaceMap | None:
    """A finding's mark is its number in the playtest."""
    search = playtest.search
    if search is None or not (folder / MAP_NAME).exists():
        return None
    stored = StoredMap.at(folder).areas
    areas = {name: {(x, y): visits for x, y, visits in squares} for name, squares in stored.items() if squares}
    marks = []
    for number, finding in enumerate(playtest.findings, 1):
        if finding.place:
            x, y = finding.place[0] / search.place_size, finding.place[-1] / search.place_size
            color = "dim" if finding.verified == "gone" else "bad"
            marks.append(MapMark(search.areas.get(finding.scenario or "", ""), x, y, f"{number} {finding.kind}", color))
    return PlaceMap(search.place_size, areas, marks) if areas else None


def differences_of(a: PlaceMap, b: PlaceMap, axes: Sequence[str]) -> list[str]:
    a, b = alike(a, b)
    remarks = []
    for name, own, other in (("A", a, b), ("B", b, a)):
        if squares := [square for _, square in own.only_here(other)]:
            sides = zip((axes[0], axes[-1]), zip(*squares, strict=True), strict=True)
            spans = [f"{axis} {scalar(min(at) * own.size)} to {scalar((max(at) + 1) * own.size)}" for axis, at in sides]
            count = count_of(len(squares), "square")
            remarks.append(f"Reached only in {name}: {count} of the map, within {' and '.join(spans)}.")
    if not remarks:
        return ["Both reached the same squares of the map."]
    return [*remarks, "A search can miss a square that can be reached. `runbox reach` looks for one place."]
