"""The {NAME} in a command's arguments."""

import re
from collections.abc import Collection, Mapping, Sequence

BUILT_IN = ("game", "scenario", "seed", "label", "run_dir")
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


def names_in(command: Sequence[str]) -> list[str]:
    return [found[1] for argument in command for found in _PLACEHOLDER.finditer(argument) if found[1] is not None]


def why_unfillable(command: Sequence[str], parameters: Collection[str]) -> str | None:
    for name in names_in(command):
        if name not in (*BUILT_IN, *parameters):
            known = ", ".join((*parameters, *BUILT_IN))
            return f"{{{name}}} stands for nothing. Use one of {known}, or write {{{{ and }}}} for plain braces."
    # If a value could name the program, a person who agreed to this command would have agreed to any.
    if free := [name for name in names_in(command[:1]) if name not in ("game", "scenario")]:
        return f"the program's name holds {{{free[0]}}}. Name the program itself."
    return None


def filled(command: Sequence[str], values: Mapping[str, str]) -> list[str]:
    def value(found: re.Match[str]) -> str:
        return found[0][0] if found[1] is None else values[found[1]]

    return [_PLACEHOLDER.sub(value, argument) for argument in command]
