"""The inputs that a tape of a browser game may hold. A key is called by its `code`, and types as on a US keyboard."""

from collections.abc import Iterable
from string import ascii_uppercase

from runbox_desktop.games.config.game import unknown
from runbox_desktop.games.protocol import POINTER_AT, POINTER_BY, InputChange

_NAMED = {
    "Backspace": 8,
    "Tab": 9,
    "Enter": 13,
    "Pause": 19,
    "CapsLock": 20,
    "Escape": 27,
    "PageUp": 33,
    "PageDown": 34,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
    "Insert": 45,
    "Delete": 46,
} | {f"F{number}": 111 + number for number in range(1, 13)}
_MODIFIERS = {"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91}

KEYS: dict[str, tuple[int, str, str]] = {
    **{name: (number, name, name) for name, number in _NAMED.items()},
    **{name + side: (number, name, name) for name, number in _MODIFIERS.items() for side in ("Left", "Right")},
    **{f"Key{letter}": (ord(letter), letter.lower(), letter) for letter in ascii_uppercase},
    **{f"Digit{digit}": (48 + digit, str(digit), sign) for digit, sign in enumerate(")!@#$%^&*(")},
    **{f"Numpad{digit}": (96 + digit, str(digit), str(digit)) for digit in range(10)},
    "Space": (32, " ", " "),
    "NumpadEnter": (13, "Enter", "Enter"),
    "NumpadMultiply": (106, "*", "*"),
    "NumpadAdd": (107, "+", "+"),
    "NumpadSubtract": (109, "-", "-"),
    "NumpadDecimal": (110, ".", "."),
    "NumpadDivide": (111, "/", "/"),
    "Semicolon": (186, ";", ":"),
    "Equal": (187, "=", "+"),
    "Comma": (188, ",", "<"),
    "Minus": (189, "-", "_"),
    "Period": (190, ".", ">"),
    "Slash": (191, "/", "?"),
    "Backquote": (192, "`", "~"),
    "BracketLeft": (219, "[", "{"),
    "Backslash": (220, "\\", "|"),
    "BracketRight": (221, "]", "}"),
    "Quote": (222, "'", '"'),
}
"""For each code: its `keyCode`, and its `key` without and with Shift."""

_BUTTONS = ("left", "right", "middle", "back", "forward", "wheel_up", "wheel_down", "wheel_left", "wheel_right")
_OF_THE_POINTER = (POINTER_AT, POINTER_BY, *(f"mouse:{each}" for each in _BUTTONS))
_CLOSING = {"AltLeft": "key:Alt", "MetaLeft": "key:Meta"}
"""By these names, taping knows the keys that closed the window."""


def name_in_page(name: str) -> str:
    """A tape may also spell a key as it does for other engines: `key:D`, `key:Left` or `key:Shift`."""
    if name in KEYS or name in _OF_THE_POINTER:
        return name
    if name.startswith("key:"):
        key = name.removeprefix("key:").replace("Ctrl", "Control")
        for code in (key, f"Key{key}", f"Digit{key}", f"Arrow{key}", f"{key}Left"):
            if code in KEYS:
                return code
    raise unknown("key or button", name, ["ArrowLeft", "Space", "KeyW", "mouse:left", *KEYS], "A browser")


def for_the_page(changes: Iterable[InputChange]) -> list[dict[str, object]]:
    return [
        {"tick": each.tick, "name": name_in_page(each.name), "strength": each.strength, "x": each.x, "y": each.y}
        for each in changes
    ]


def as_taped(change: InputChange) -> InputChange:
    """A key that a person pressed, as `tape_of` takes it: its code is its action."""
    if change.name in _CLOSING:
        return change.model_copy(update={"name": _CLOSING[change.name]})
    if change.name in KEYS:
        return change.model_copy(update={"name": f"key:{change.name}", "actions": [change.name]})
    return change
