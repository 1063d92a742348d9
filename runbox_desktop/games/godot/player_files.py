"""From the player that a survey found to its paths, its tracks, and the numbers that may reach it."""

from collections.abc import Iterator
from contextlib import suppress

from runbox_desktop.games.engine import HERO, Fields, GameNumber, PlayerFiles
from runbox_desktop.games.godot.files.assignments import assignment_to
from runbox_desktop.games.godot.files.bare_numbers import bare_numbers
from runbox_desktop.games.godot.files.code import Script
from runbox_desktop.games.godot.files.numbers import (
    Number,
    autoload_numbers,
    numbers_in,
    setting_numbers,
    unique_names,
)
from runbox_desktop.games.godot.files.offers import Offer, fields_of
from runbox_desktop.games.godot.files.origin import Origin
from runbox_desktop.games.godot.files.scenes import Thing
from runbox_desktop.games.godot.files.scripts import SCRIPT_ENDINGS, script_in
from runbox_desktop.games.godot.files.slots import Slot, Slots, Unplaced
from runbox_desktop.games.godot.files.text_format import text_in
from runbox_desktop.games.godot.harness import GodotHarness
from runbox_desktop.games.godot.script_numbers import game_number
from runbox_desktop.games.protocol import Survey, SurveyedNode
from runbox_desktop.games.syntax_trees import code_of, descendants

_MOST_NAMED = 300
_MOST_BARE = 80
_ANIMATIONS = ("animation", "current_animation")


def read(harness: GodotHarness, survey: Survey, player: SurveyedNode) -> PlayerFiles:
    slots = Slots(harness.project)
    family = _family_of(survey, player)
    scripts = list(dict.fromkeys(script for node in family for script in _scripts_of(slots, node)))
    numbers = _NumberList(harness, slots, survey)
    for node in family:
        numbers.add_those_of(node, is_near=True)
    numbers.add(setting_numbers(slots.project), is_near=True)
    for node in _camera_rigs(survey):
        numbers.add_those_of(node, is_near=False)
    numbers.add(autoload_numbers(slots.project), is_near=False)
    numbers.add(list(_numbers_read_by(slots, scripts)), is_near=False)
    files = [each.path for each in scripts if not each.is_built_in]
    # C# is compiled before a run, so a bare number in it can't be tried.
    bare = [each for file in files if file.suffix == ".gd" for each in bare_numbers(file) if each.is_worth_trying]
    tried = [game_number(slots.project, each) for each in bare[:_MOST_BARE]]
    path = _path_of(survey, player)
    return PlayerFiles(
        path,
        numbers.named_apart(tried),
        [slots.project.res_path(each) for each in files],
        _fields_of(survey, player, family),
        {HERO: f"{path}:global_position", "turn": f"{path}:global_rotation"},
    )


class _NumberList:
    """It holds one number for each place in the files. Those of runbox.toml keep their names and paths."""

    def __init__(self, harness: GodotHarness, slots: Slots, survey: Survey) -> None:
        self._harness, self._slots, self._survey = harness, slots, survey
        self._origins = harness.origins(slots.project)
        self._numbers: dict[object, GameNumber] = {}
        self._listed = {name: each.path or "" for name, each in harness.game.tuning.items()}
        for name, path in self._listed.items():
            slot = self._slot_at(path)
            value = slots.value(slot) if slot else None
            if slot and isinstance(value, int | float) and not isinstance(value, bool):
                where = slots.project.where(slot.place) if slot.place else ""
                self.add([Number(name, path, value, harness.game.tuning[name].range, where)], is_near=True)

    def add_those_of(self, node: SurveyedNode, *, is_near: bool) -> None:
        thing = _thing_of(self._slots, node)
        if thing is None:
            return
        numbers = [each.number for each in numbers_in(self._slots, thing, _path_of(self._survey, node))]
        by_node = {each.path: node.origin for each in numbers if "://" not in each.path}
        if by_node:
            self._harness.learn_origins(self._slots.project, by_node)
            self._origins |= dict.fromkeys(by_node, _origin_of(node))
        self.add(numbers, is_near=is_near)

    def add(self, numbers: list[Number], *, is_near: bool) -> None:
        for number in numbers:
            slot = self._slot_at(number.path)
            if slot is None or (slot.key, slot.axis) in self._numbers or len(self._numbers) >= _MOST_NAMED:
                continue
            is_variable = slot.member is not None and slot.member.kind in ("var", "static")
            is_state = is_variable and assignment_to(self._slots.scenes.scripts, slot) is not None
            group = slot.member.group if slot.member else ""
            self._numbers[slot.key, slot.axis] = GameNumber(
                number.name, number.path, number.value, number.where, number.range, is_near, is_state, group=group
            )

    def named_apart(self, bare: list[GameNumber]) -> list[GameNumber]:
        numbers = [*self._numbers.values(), *bare]
        listed = [Number(name, path, 0, None, "") for name, path in self._listed.items()]
        found = [Number(each.name, each.path, each.value, None, "") for each in numbers]
        names = {each.path: each.name for each in unique_names([*listed, *found])}
        return [each._replace(name=names[each.path]) for each in numbers]

    def _slot_at(self, path: str) -> Slot | None:
        with suppress(Unplaced):
            return self._slots.target(path, self._origins.get(path)).played[0]
        return None


def _origin_of(node: SurveyedNode) -> Origin:
    return Origin(tuple(node.origin.scenes), node.origin.script)


def _thing_of(slots: Slots, node: SurveyedNode) -> Thing | None:
    return slots.scenes.of_origin(_origin_of(node))


def _scripts_of(slots: Slots, node: SurveyedNode) -> list[Script]:
    thing = _thing_of(slots, node)
    return thing.scripts if thing else []


def _is_top(node: SurveyedNode) -> bool:
    """It is a whole level, or an autoload."""
    return node.key.count("/") == 1


def _scripted_above(survey: Survey, node: SurveyedNode) -> list[SurveyedNode]:
    """The nearest comes first."""
    above = [each for each in survey.nodes if node.key.startswith(each.key + "/") and each.origin.script]
    return sorted(above, key=lambda each: len(each.key), reverse=True)


def _family_of(survey: Survey, player: SurveyedNode) -> list[SurveyedNode]:
    """The player, the nodes above it that steer it, and those below it or below its scripted parent."""
    above = _scripted_above(survey, player)
    steering = [each for each in above if each.reads_input]
    head = player
    if above and not player.origin.script:
        steering.insert(0, above[0])
        if not _is_top(above[0]):
            head = above[0]
    below = [each for each in survey.nodes if each.key.startswith(head.key + "/")]
    return list({each.key: each for each in (player, *steering, *below)}.values())


def _camera_rigs(survey: Survey) -> list[SurveyedNode]:
    """The cameras, each with the nearest scripted node that carries it."""
    cameras = [each for each in survey.nodes if each.role == "camera"]
    carriers = [each for camera in cameras for each in _scripted_above(survey, camera)[:1] if not _is_top(each)]
    return [*cameras, *carriers]


def _numbers_read_by(slots: Slots, scripts: list[Script]) -> Iterator[Number]:
    """The numbers of other scripts whose names these have after a dot, as in `get_parent().SPEED`."""
    names = {
        code_of(each)
        for script in scripts
        for each in descendants(script.root)
        if each.type == "identifier" and script.source[each.start_byte - 1 : each.start_byte] == b"."
    }
    for file in slots.project.files(*SCRIPT_ENDINGS):
        name = slots.project.res_path(file)
        if name.startswith("res://addons/") or not any(each in text_in(file) for each in names):
            continue
        script = script_in(file)
        if script not in scripts and not names.isdisjoint(script.members):
            found = numbers_in(slots, slots.scenes.of_script(script), name)
            yield from (each.number for each in found if each.names[0] in names)


def _path_of(survey: Survey, node: SurveyedNode) -> str:
    """A path from a file still holds after a respawn, and in the next level. It needs a scene that is there once."""
    by_scene = {scene: ":".join(filter(None, (scene, inner))) for scene, inner in reversed(node.origin.scenes)}
    for scene, path in by_scene.items():
        is_the_level = dict(node.origin.scenes)[scene] == node.path
        if survey.instances.get(scene) == 1 and not is_the_level:
            return path
    if "@" not in node.path:
        return node.path
    return next(iter(by_scene.values()), node.origin.script or node.path)


def _fields_of(survey: Survey, player: SurveyedNode, family: list[SurveyedNode]) -> Fields:
    path = _path_of(survey, player)
    tracks = {HERO: f"{path}:global_position"}
    if player.type.startswith("CharacterBody"):
        tracks |= {"velocity": f"{path}:velocity", "on_floor": f"{path}:is_on_floor()"}
    elif player.role == "body":
        tracks["velocity"] = f"{path}:linear_velocity"
    # Of several, the one with the most values tells the most.
    for node in sorted(family, key=lambda each: each.states, reverse=True):
        name = "animation" if node.state_member in _ANIMATIONS else "state"
        least_states = 2 if name == "animation" else 1
        node_path = _path_of(survey, node)
        if node.states >= least_states and "@" not in node_path:
            tracks.setdefault(name, f"{node_path}:{node.state_member}")
    return fields_of([Offer("tracks", name, line, "") for name, line in tracks.items()])
