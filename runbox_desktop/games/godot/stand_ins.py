"""Changing a run's own copy of the game's scripts, so that they play the same every time and touch nothing real.

Calls to the clock, to new generators, to the pointer and the window, and to files outside `user://`, go to
resources/godot/stand_ins.gd instead. No line is added, so errors still name the right one.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from runbox_desktop.games.godot.tokens import Tokens

STAND_INS_PATH = "res://addons/runbox_run/stand_ins.gd"
BUILT_IN_SCRIPT = b'\nscript/source = "'
_BUILT_IN = re.compile(BUILT_IN_SCRIPT + rb'((?:[^"\\]|\\.)*+)"', re.DOTALL)
_OURS = f'preload("{STAND_INS_PATH}")'

_CLOCK = (
    "get_ticks_msec get_ticks_usec get_unix_time_from_system get_datetime_dict_from_system get_date_dict_from_system "
    "get_time_dict_from_system get_datetime_string_from_system get_date_string_from_system get_time_string_from_system"
)
_WINDOW = "window_set_mode window_set_size window_set_position window_move_to_foreground window_set_vsync_mode"
_REPLACED = {
    **{("Time", name): (name, "clock") for name in _CLOCK.split()},
    **{("DisplayServer", name): ("leave_window", "") for name in _WINDOW.split()},
    ("RandomNumberGenerator", "new"): ("new_generator", "generator"),
    ("Input", "mouse_mode"): ("input().mouse_mode", "mouse mode"),
    ("Input", "get_mouse_mode"): ("get_mouse_mode", "mouse mode"),
    ("Input", "set_mouse_mode"): ("set_mouse_mode", ""),
    ("Input", "warp_mouse"): ("warp_mouse", ""),
    ("Input", "parse_input_event"): ("parse_input_event", ""),
    ("DisplayServer", "mouse_set_mode"): ("set_mouse_mode", ""),
    ("DisplayServer", "warp_mouse"): ("warp_mouse", ""),
    ("FileAccess", "open"): ("open_file", ""),
    ("ResourceSaver", "save"): ("save_resource", ""),
    ("ProjectSettings", "save"): ("leave_undone", ""),
    ("ProjectSettings", "save_custom"): ("leave_undone", ""),
    ("OS", "shell_open"): ("leave_undone", ""),
    ("OS", "shell_show_in_file_manager"): ("leave_undone", ""),
}
"""For a member of one of Godot's classes: what stands in for it, and the kind of cause that it is."""
_OF_POINTER = {
    "get_mouse_position": "get_mouse_position",
    "get_global_mouse_position": "get_global_mouse_position",
    "get_local_mouse_position": "get_local_mouse_position",
    "warp_mouse": "warp_pointer",
}
_WRITING = [
    "save",
    "save_png",
    "save_jpg",
    "save_webp",
    "save_exr",
    "save_to_wav",
    "save_encrypted",
    "save_encrypted_pass",
    "open_encrypted",
    "open_encrypted_with_pass",
    "open_compressed",
    "remove_absolute",
    "rename_absolute",
    "copy_absolute",
    "move_to_trash",
    "make_dir_absolute",
    "make_dir_recursive_absolute",
]
_READING = ("load", "load_encrypted", "load_encrypted_pass", "file_exists", "get_file_as_string", "get_file_as_bytes")
_OF_FOLDER = ("remove", "rename", "copy", "make_dir", "make_dir_recursive")
"""What a DirAccess can write."""
_FILE_CLASSES = ("FileAccess", "DirAccess", "ResourceLoader", "OS")
_MAY_BE_OWN = ("randomize", *_OF_POINTER)
"""A game may have functions of these names."""
_NEVER_SENT = {
    "NOTIFICATION_APPLICATION_FOCUS_IN": 900001,
    "NOTIFICATION_APPLICATION_FOCUS_OUT": 900002,
    "NOTIFICATION_WM_WINDOW_FOCUS_IN": 900003,
    "NOTIFICATION_WM_WINDOW_FOCUS_OUT": 900004,
}
"""A game that pauses on losing the keyboard would stand still in a filmed run, so these get new numbers."""

_WORDS = {*(name for _, name in _REPLACED if name not in ("new", "open")), *_MAY_BE_OWN, *_WRITING, *_NEVER_SENT}
_CLASSES = "RandomNumberGenerator|FileAccess|DirAccess|ConfigFile"
_WORTH_PARSING = re.compile(rf"\b(?:{'|'.join(sorted(_WORDS))}|{_CLASSES})\b".encode())
_OWN_FUNCTION = re.compile(rf"\bfunc\s+({'|'.join(_MAY_BE_OWN)})\b".encode())


class Rewritten(NamedTuple):
    source: bytes
    causes: dict[str, int]
    """For each kind of cause, such as "clock", the first line that has one."""


class _Change(NamedTuple):
    start: int
    end: int
    text: str
    cause: str = ""


def own_functions(source: bytes) -> set[str]:
    """The functions that a script declares under a name that would otherwise be Godot's."""
    return {name.decode() for name in _OWN_FUNCTION.findall(source)}


@lru_cache(2048)
def rewritten(source: bytes, own: frozenset[str] = frozenset()) -> Rewritten:
    """`own` are the `own_functions` of all the game's scripts."""
    if not _WORTH_PARSING.search(source):
        return Rewritten(source, {})
    changes: list[_Change] = []
    tokens = Tokens(source)
    path_takers = {*_WRITING, *_READING}
    if b"DirAccess" in source:
        path_takers.update(_OF_FOLDER)
    saves_resources = b"ResourceSaver" in source
    if saves_resources:
        path_takers.add("exists")
    for place, token in enumerate(tokens.all):
        if token.kind != "identifier":
            continue
        is_member, is_call = tokens.text(place - 1) == ".", tokens.text(place + 1) == "("
        if token.text in _NEVER_SENT:
            first = tokens.all[tokens.start_of_receiver(place)] if is_member else token
            changes.append(_Change(first.start, token.end, str(_NEVER_SENT[token.text])))
        elif is_member and (replaced := _of_class_member(tokens, place)):
            changes.append(replaced)
        elif is_member and is_call and token.text in path_takers:
            changes += _of_paths(tokens, place)
        elif is_member and is_call:
            changes += _of_method(tokens, place, own)
        elif is_call and token.text == "load" and saves_resources:
            changes += _around_arguments(tokens, place, ["to_read("])
        elif is_call and token.text not in own:
            changes += _of_bare_call(tokens, place)
    parts, causes, done = [], dict[str, int](), 0
    # An insertion comes before a replacement that starts at the same place.
    for change in sorted(changes, key=lambda each: (each.start, each.end)):
        parts += [source[done : change.start], change.text.encode()]
        done = change.end
        if change.cause and change.cause not in causes:
            causes[change.cause] = source.count(b"\n", 0, change.start) + 1
    return Rewritten(b"".join([*parts, source[done:]]), causes)


def with_built_in_scripts_rewritten(scene: bytes, own: frozenset[str]) -> bytes:
    """For the text of a scene or a resource, which holds such a script as one quoted value."""

    def rewrite(found: re.Match[bytes]) -> bytes:
        source = re.sub(rb'\\(["\\])', rb"\1", found[1])
        new = rewritten(source, own).source
        return found[0] if new == source else BUILT_IN_SCRIPT + re.sub(rb'(["\\])', rb"\\\1", new) + b'"'

    return _BUILT_IN.sub(rewrite, scene)


def _of_bare_call(tokens: Tokens, place: int) -> Iterator[_Change]:
    function = tokens.all[place]
    if function.text == "randomize":
        yield _Change(function.start, function.end, f"{_OURS}.keep_seed", "generator")
    elif function.text in _OF_POINTER:
        text = f"{_OURS}.pointer_of(self).{_OF_POINTER[function.text]}"
        yield _Change(function.start, function.end, text, "pointer")


def _of_class_member(tokens: Tokens, place: int) -> _Change | None:
    found = _REPLACED.get((tokens.text(place - 2), tokens.text(place)))
    if not found or tokens.text(place - 3) == ".":
        return None
    return _Change(tokens.all[place - 2].start, tokens.all[place].end, f"{_OURS}.{found[0]}", found[1])


def _of_method(tokens: Tokens, place: int, own: Collection[str]) -> Iterator[_Change]:
    method = tokens.all[place]
    if method.text not in _MAY_BE_OWN or tokens.text(place - 2) == "super":
        return
    first = tokens.start_of_receiver(place)
    receiver = tokens.all[first : place - 1]
    start, end = receiver[0].start, receiver[-1].end
    if method.text == "randomize":
        # Godot's returns nothing. So one whose result is used is the game's, and must keep its type.
        if tokens.starts_line(first) or tokens.text(first - 1) in (":", ";"):
            yield _Change(start, start, f"{_OURS}.seeded(", "generator")
            yield _Change(end, end, ")")
    elif method.text not in own or any("viewport" in each.text.lower() for each in receiver[-3:]):
        yield _Change(start, start, f"{_OURS}.pointer_of(", "pointer")
        yield _Change(end, end, ")")
        yield _Change(method.start, method.end, _OF_POINTER[method.text])


def _of_paths(tokens: Tokens, place: int) -> Iterator[_Change]:
    """A game may have a `save` of its own that takes any text, so the stand-in is told whose method it is."""
    name = tokens.text(place)
    receiver = tokens.all[tokens.start_of_receiver(place) : place - 1]
    owner = "".join(each.text for each in receiver)
    if owner == "super":
        return
    if owner in _FILE_CLASSES:
        reading, writing = "to_read(", "to_write("
    elif all(each.kind in ("identifier", ".", "get_node") for each in receiver):
        reading, writing = f"to_read_by({owner}, ", f"to_write_by({owner}, "
    elif name in _OF_FOLDER and (function := _for_a_folder(tokens, place, owner)):
        yield _Change(receiver[0].start, receiver[0].start, f"{_OURS}.{function}(")
        yield _Change(receiver[-1].end, receiver[-1].end, ")")
        return
    elif name.startswith("save_"):
        reading, writing = "to_read(", "to_write("
    else:
        # What the receiver calls must not be called twice.
        reading, writing = "to_read_by(null, ", "to_write_by(null, "

    arguments = tokens.arguments(place)
    is_opened_to_read = name.startswith("open_") and len(arguments) > 1 and arguments[1][-1].text == "READ"
    if name.startswith("copy"):
        functions = [reading, writing]
    elif name.startswith("rename"):
        functions = [writing, writing]
    elif name in (*_WRITING, *_OF_FOLDER) and not is_opened_to_read:
        functions = [writing]
    else:
        functions = [reading]
    yield from _around_arguments(tokens, place, functions)


def _for_a_folder(tokens: Tokens, place: int, owner: str) -> str | None:
    """The stand-in that goes around a receiver. One that may be no folder hides the type, which := would need."""
    if owner.startswith("DirAccess.open("):
        return "folder_of"
    while not tokens.starts_line(place):
        place -= 1
        if tokens.text(place) == ":=":
            return None
    return "maybe_folder"


def _around_arguments(tokens: Tokens, place: int, functions: list[str]) -> Iterator[_Change]:
    for argument, function in zip(tokens.arguments(place), functions, strict=False):
        if argument[0].text == "func":
            return
        # A literal array takes its type from the parameter that it is given to.
        if argument[0].text not in ("[", "{"):
            yield _Change(argument[0].start, argument[0].start, f"{_OURS}.{function}")
            yield _Change(argument[-1].end, argument[-1].end, ")")
