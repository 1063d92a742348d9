"""Putting a survey together from the parts that the page reports as it plays."""

import base64
from array import array
from collections.abc import Iterable

from pydantic import BaseModel

from runbox_desktop.games.protocol import NodeOrigin, Survey, SurveyedNode
from runbox_desktop.games.web.paths import GamePath


class Thing(BaseModel, frozen=True, defer_build=True):
    """Something in the game that has an x and a y."""

    path: str
    depth: int
    """How many steps lead to it from a declaration."""
    born: int
    trail: list[float]
    is_camera: bool
    members: dict[str, str]
    """For each usual track that it has, such as `on_floor`, the way from its owner."""


class SurveyPart(BaseModel, frozen=True, defer_build=True):
    things: list[Thing]
    until: int


class SurveySoFar:
    def __init__(self) -> None:
        self._things: dict[str, Thing] = {}
        self._trails: dict[str, array[float]] = {}
        self._until = 0

    def add(self, part: SurveyPart) -> None:
        self._until = part.until
        for thing in part.things:
            self._things[thing.path] = thing
            self._trails.setdefault(thing.path, array("f")).extend(thing.trail)

    def whole(self, scripts: Iterable[str]) -> Survey:
        return Survey(nodes=list(map(self._node, self._things.values())), until=self._until, scripts=sorted(scripts))

    def _node(self, thing: Thing) -> SurveyedNode:
        path = GamePath.of(thing.path)
        name = ",".join(path.labels).replace("/", ".") + path.rest
        has_velocity = any(track.startswith("velocity") for track in thing.members)
        node = SurveyedNode(
            key=f"/{path.file.replace('/', ':')}{'/' * thing.depth}/{name}",
            path=thing.path,
            type="",
            role="placed",
            origin=NodeOrigin(scenes=[], script=path.file),
            born=thing.born,
            trail=base64.b64encode(self._trails[thing.path].tobytes()).decode(),
            tracks=thing.members,
        )
        if thing.is_camera:
            return node.model_copy(update={"role": "camera"})
        # An item of a list is another thing once an earlier one is removed.
        if has_velocity:
            return node.model_copy(update={"role": "solid" if "[" in path.rest else "body"})
        return node
