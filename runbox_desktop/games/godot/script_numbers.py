"""Numbers that a person picks later: the bare ones in a script, and those of a list that was made earlier."""

from collections.abc import Sequence
from contextlib import suppress

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.edits import Edit
from runbox_desktop.games.engine import GameNumber, NumberInScript
from runbox_desktop.games.godot.files.arithmetic import is_number
from runbox_desktop.games.godot.files.bare_numbers import BareNumber, bare_numbers, naming_edit
from runbox_desktop.games.godot.files.project import GodotProject
from runbox_desktop.games.godot.files.scripts import script_in
from runbox_desktop.games.godot.files.slots import Slots, Unplaced
from runbox_desktop.games.godot.harness import GodotHarness


def game_number(project: GodotProject, bare: BareNumber) -> GameNumber:
    where = f"{project.res_path(bare.script)}, line {bare.line}"
    return GameNumber(bare.name.lower(), bare.path_in(project), bare.value, where, code=bare.code)


def script_with_numbers(project: GodotProject, name: str) -> tuple[str, list[NumberInScript]]:
    file = project.resolve(name)
    if file is None:
        raise Refusal(f"The project no longer has {name}. Rank the numbers again.")
    numbers = [NumberInScript(each.start, each.end, game_number(project, each)) for each in bare_numbers(file)]
    return script_in(file).whole, numbers


def edit_to_name(project: GodotProject, number: GameNumber, name: str) -> tuple[Edit, str]:
    bare = _bare_number_now(project, number)
    if bare is None:
        raise Refusal(f"{number.where}, has changed meanwhile. Pick the number again.")
    return naming_edit(project, bare, name)


def as_they_are_now(harness: GodotHarness, numbers: Sequence[GameNumber]) -> list[GameNumber | None]:
    project = harness.project
    slots, origins = Slots(project), harness.origins(project)

    def now(number: GameNumber) -> GameNumber | None:
        if number.code:
            bare = _bare_number_now(project, number)
            return game_number(project, bare)._replace(name=number.name) if bare else None
        with suppress(Unplaced):
            value = slots.agreed_value(slots.target(number.path, origins.get(number.path)))
            if isinstance(value, int | float) and is_number(value):
                return number._replace(value=value)
        return None

    return list(map(now, numbers))


def _bare_number_now(project: GodotProject, number: GameNumber) -> BareNumber | None:
    """Its line may have moved, as it does when another number is given a name."""
    name, _, place = number.path.rpartition(":@")
    file = project.resolve(name)
    if file is None:
        return None
    line, column = map(int, place.split(":"))
    alike = [each for each in bare_numbers(file) if (each.code, each.column) == (number.code, column)]
    if len(alike) > 1:
        alike = [each for each in alike if each.line == line]
    return alike[0] if alike else None
