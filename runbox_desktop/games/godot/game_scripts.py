"""All of a game's GDScript at one moment, and what it shows of how the game will replay."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.stand_ins import (
    BUILT_IN_SCRIPT,
    own_functions,
    rewritten,
    with_built_in_scripts_rewritten,
)
from runbox_desktop.games.protocol import POINTER_AT
from runbox_desktop.system.files import file_stamp
from runbox_desktop.system.sharing import read_shared

EARLIER_ADD_ON = "addons/runbox"
_MOST_BYTES = 16 << 20
_RAW_READS = {
    POINTER_AT: rb"(?i)mouse(?!_mode|_filter|_button|button)|GetGlobalMousePosition",
    "pad:": rb"(?i)is_?joy_?button_?pressed",
}
_UNSTEADY = {
    rb"\bThread\.new|WorkerThreadPool|load_threaded_request|\bTask\.Run": "a thread",
    rb"Time\.Get(Ticks|Unix)|DateTime\.(Utc)?Now|Stopwatch": "the clock",
    rb"new (System\.)?Random(NumberGenerator)?\(\)|Random\.Shared|\.Randomize\(\)|\bCrypto\.new": "a random generator",
    rb"HTTPRequest|HTTPClient|HttpClient|WebSocketPeer|ENetMultiplayerPeer": "the network",
    rb"get_frames_per_second|get_frames_drawn|frame_p(ost|re)_draw|Performance\.get_monitor": "the drawing of frames",
    rb"get_playback_position|get_time_since_last_mix|\.playing\b": "how far a sound has played",
    rb"get_instance_id\(\)": "the order of objects in memory",
    rb"GetGlobalMousePosition|GetMousePosition|Input\.MouseMode|mouse_get_position": "the real pointer",
    rb"screen_get_|window_get_|OS\.get_(process_id|unique_id)": "the computer or its screen",
}
"""What no stand-in replaces, the likeliest cause first."""


class GameScripts:
    def __init__(self, project: GodotProject) -> None:
        self.sources: dict[str, bytes] = {}
        """By their res:// paths. C# is among them."""
        for path in project.files(".gd", ".cs"):
            with suppress(OSError):
                self.sources[project.res_path(path)] = _read(path, file_stamp(path))
        self._scenes_with_scripts: dict[str, bytes] = {}
        for path in project.files(".tscn", ".tres"):
            with suppress(OSError):
                if scene := _read_if_it_has_scripts(path, file_stamp(path)):
                    self._scenes_with_scripts[project.res_path(path)] = scene

    def with_stand_ins(self, edited: Mapping[str, bytes]) -> dict[str, bytes]:
        """What a run sees in place of the game's own files: the edited ones, and scripts that need stand-ins."""
        files = dict(edited)
        for name, source in self._gdscript.items():
            new = rewritten(edited.get(name, source), self._own_functions).source
            if new != source:
                files[name] = new
        for name, scene in self._scenes_with_scripts.items():
            new = with_built_in_scripts_rewritten(edited.get(name, scene), self._own_functions)
            if new != scene:
                files[name] = new
        earlier = f"res://{EARLIER_ADD_ON}/runbox.gd"
        if earlier in self.sources:
            files[earlier] = b"extends Node\n"
        return files

    def place_of_cause(self, cause: str) -> str | None:
        """Where the game's own code first has a call of this kind, such as "clock"."""
        for name in sorted(self._gdscript, key=_is_in_add_on):
            if line := rewritten(self._gdscript[name], self._own_functions).causes.get(cause):
                return f"{name}, line {line}"
        return None

    def place_of(self, pattern: bytes) -> str | None:
        """Where the game's own code first has this, outside a comment."""
        for name, source in self.sources.items():
            if _is_in_add_on(name):
                continue
            for found in re.finditer(pattern, source):
                line_so_far = source[source.rfind(b"\n", 0, found.start()) + 1 : found.start()]
                if not line_so_far.lstrip().startswith((b"#", b"//")):
                    line = source.count(b"\n", 0, found.start()) + 1
                    return f"{name}, line {line}"
        return None

    def likely_unsteadiness(self) -> str | None:
        """What may make two runs differ, with its place."""
        for pattern, what in _UNSTEADY.items():
            if place := self.place_of(pattern):
                return f"{what}, in {place}"
        return None

    def reads_raw(self, name: str) -> bool:
        """Whether the game may read this key, button or the pointer itself, and not only through an action."""
        if name.startswith("key:"):
            spellings = "|".join(map(re.escape, name.removeprefix("key:").replace(" ", "_").split("/")))
            return self._mentions(rf"(?i)\bKEY[_.]({spellings})\b".encode())
        if name.startswith("mouse:"):
            # A click also reaches the buttons of a menu.
            return True
        return any(name.startswith(start) and self._mentions(pattern) for start, pattern in _RAW_READS.items())

    def _mentions(self, pattern: bytes) -> bool:
        return any(re.search(pattern, source) for source in self.sources.values())

    @cached_property
    def _gdscript(self) -> dict[str, bytes]:
        return {
            name: source
            for name, source in self.sources.items()
            if name.endswith(".gd") and not name.startswith(f"res://{EARLIER_ADD_ON}/")
        }

    @cached_property
    def _own_functions(self) -> frozenset[str]:
        sources = (*self._gdscript.values(), *self._scenes_with_scripts.values())
        return frozenset(name for source in sources for name in own_functions(source))


def _is_in_add_on(name: str) -> bool:
    return name.startswith("res://addons/")


@lru_cache(4096)
def _read(path: Path, _stamp: object) -> bytes:
    return read_shared(path, _MOST_BYTES)


@lru_cache(4096)
def _read_if_it_has_scripts(path: Path, _stamp: object) -> bytes | None:
    """A scene that is too large to read whole is left as it is."""
    scene = read_shared(path, _MOST_BYTES)
    return scene if BUILT_IN_SCRIPT in scene and len(scene) < _MOST_BYTES else None
