"""Which files a node of a running game came from."""

from typing import NamedTuple


class Origin(NamedTuple):
    scenes: tuple[tuple[str, str], ...] = ()
    """Each scene that holds the node, outermost first: its res:// path, and the path in it ("" for its root)."""
    script: str = ""
    """The res:// path of its script, if it has one."""
