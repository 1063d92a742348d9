"""The edits that put what was discovered into runbox.toml."""

from collections.abc import Mapping
from typing import Any

from runbox_desktop.games.config import toml_file
from runbox_desktop.games.config.new_game import parameter_around, with_game
from runbox_desktop.games.config.project_file import NAME, present_text
from runbox_desktop.games.edits import Edit, Edits, edits_of
from runbox_desktop.games.engine import HERO, GameNumber
from runbox_desktop.games.free_names import FreeNames
from runbox_desktop.games.harness import Harness
from runbox_desktop.services.setup.discovering import Discovery, engine_for


def parameter_for(number: GameNumber) -> dict[str, Any]:
    """Its line in runbox.toml."""
    line = {"property": number.path, **parameter_around([number.value])}
    if number.limits:
        low, high = (type(number.value)(each) for each in number.limits)
        if low <= number.value <= high and low < high:
            line |= {"min": low, "max": high}
    if number.group:
        line["group"] = number.group
    return line


def edits_for(harness: Harness, discovery: Discovery) -> Edits:
    """What adds the player's tracks and the ticked numbers to runbox.toml."""
    fields = {name: each for name, each in discovery.fields.items() if name not in ("engine", "tuning")}
    if harness.game.tracks.get(HERO) != fields["tracks"][HERO] and not discovery.replaces_tracks:
        # The person's own tracks of the player stay as they are, so only what they can't have yet is added.
        fields = {"tracks": {name: path for name, path in fields["tracks"].items() if name in ("state", "animation")}}
    tuning = {each.number.name: parameter_for(each.number) for each in discovery.ticked}
    edit = with_game(harness.folder, harness.name, {"tuning": tuning, **fields})
    replaced = {
        name: path
        for name, path in fields["tracks"].items()
        if discovery.replaces_tracks and harness.game.tracks.get(name, path) != path
    }
    after = toml_file.edited(
        edit.after, edit.path, lambda document: _set_tracks(document["games"][harness.name], replaced)
    )
    remarks = [f"The track {name} did not follow the player, and is now {path}." for name, path in replaced.items()]
    return edits_of([edit._replace(after=after)], remarks)


def _set_tracks(game: Any, tracks: Mapping[str, str]) -> None:
    for name, path in tracks.items():
        game["tracks"][name] = path


def edit_to_add(harness: Harness, number: GameNumber) -> Edit:
    """It gets another name if runbox.toml has a different number of that name."""
    others = [name for name, parameter in harness.game.tuning.items() if parameter.path != number.path]
    name = FreeNames(others).take(number.name)
    return with_game(harness.folder, harness.name, {"tuning": {name: parameter_for(number)}})


def edit_to_remove(harness: Harness, number_path: str) -> Edit:
    def remove(document: Any) -> None:
        tuning = document["games"][harness.name].get("tuning", {})
        for name in [name for name, line in tuning.items() if line.get("property") == number_path]:
            del tuning[name]

    path, before = harness.folder / NAME, present_text(harness.folder)
    return Edit(path, before, toml_file.edited(before, path, remove))


def edits_to_name(harness: Harness, bare: GameNumber, name: str) -> tuple[Edits, GameNumber]:
    """What gives a bare number this name in its script and adds it to runbox.toml, and the number that it then is."""
    in_script, path = engine_for(harness).naming_edit(harness, bare, name)
    number = bare._replace(name=name.lower(), path=path, code="")
    return Edits([in_script, edit_to_add(harness, number)], ["The game plays as it did."]), number
