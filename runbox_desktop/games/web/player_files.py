"""From the player that a survey found to its tracks, and the numbers that may reach it."""

import re
from contextlib import suppress
from pathlib import PurePosixPath

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.placeholders import BUILT_IN
from runbox_desktop.games.engine import HERO, Fields, GameNumber, PlayerFiles
from runbox_desktop.games.free_names import FreeNames
from runbox_desktop.games.protocol import Survey, SurveyedNode
from runbox_desktop.games.web.harness import WebHarness
from runbox_desktop.games.web.numbers import bare_numbers, named_numbers, snake_case
from runbox_desktop.games.web.paths import GamePath
from runbox_desktop.games.web.syntax import line_of
from runbox_desktop.games.web.values import literal_at

_MOST_NAMED = 200
_MOST_BARE = 32
_OF_THE_PLAYER = re.compile("player|hero|character|physics|config|const|setting", re.IGNORECASE)
_OF_MOTION = re.compile("speed|grav|vel|accel|force|impulse|friction|drag|thrust|jump|flap|dash|damp", re.IGNORECASE)
_NO_TUNING = re.compile(r"(^|_)(keys?|keycodes?|colou?rs?|map|canvas|cols|rows|pi|fps|dt|time_?step)(_|$)")
"""A change of one of these moves the player too, by breaking the game."""
_OF_SOUND = re.compile("audio|sound|music|sfx", re.IGNORECASE)
_LAST_STEP = re.compile(r"\.(position|pos)$")


def read(harness: WebHarness, survey: Survey, player: SurveyedNode) -> PlayerFiles:
    own = player.origin.script
    near = [each for each in survey.scripts if each == own or _OF_THE_PLAYER.search(PurePosixPath(each).stem)]
    scripts = list(dict.fromkeys([own, *near, *survey.scripts]))
    named, bare = [], []
    for file in scripts:
        if file != own and _OF_SOUND.search(file):
            continue
        script = harness.files.script(file)
        for number in named_numbers(file, script):
            if not _NO_TUNING.search(number.name) and not (number.is_state and number.value == 0):
                named.append(number._replace(is_near=file in near or bool(_OF_MOTION.search(number.name))))
        found = (number._replace(is_near=file in near) for number, _ in bare_numbers(file, script))
        bare += [each for each in found if abs(each.value) not in (0, 1) and _OF_MOTION.search(each.name)]
    named.sort(key=lambda each: not each.is_near)
    numbers = _named_apart(harness, named[:_MOST_NAMED] + bare[:_MOST_BARE])
    fields = _fields_of(survey, player) | {"keys": harness.keys_in_use()}
    return PlayerFiles(player.path, numbers, scripts, fields, {HERO: player.path})


def _named_apart(harness: WebHarness, found: list[GameNumber]) -> list[GameNumber]:
    """Those of runbox.toml come first, and keep their names and paths."""
    numbers, places = [], set()
    for name, parameter in harness.game.tuning.items():
        with suppress(Refusal):
            file, literal = GamePath.of(harness.path_of(name)).file, harness.literal_of(name)
            value = parameter.value_of(name, literal.value)
            if not isinstance(value, str | bool):
                where = f"{file}, line {line_of(literal.node)}"
                numbers.append(GameNumber(name, harness.path_of(name), value, where, parameter.range))
                places.add((file, literal.node.start_byte))
    names = FreeNames([*BUILT_IN, *harness.game.tuning])
    for number in found:
        path = GamePath.of(number.path)
        if places and (path.file, literal_at(harness.files.script(path.file), path).node.start_byte) in places:
            continue
        name = number.name
        if name in names.taken and not number.code:
            name = f"{snake_case(PurePosixPath(path.file).stem)}_{name}"
        numbers.append(number._replace(name=names.take(name)))
    return numbers


def _fields_of(survey: Survey, player: SurveyedNode) -> Fields:
    owner = _LAST_STEP.sub("", player.path)
    tracks = {HERO: player.path} | {name: f"{owner}.{member}" for name, member in player.tracks.items()}
    cameras = [each for each in survey.nodes if each.role == "camera" and each is not player]
    if camera := min(cameras, key=lambda each: each.key.count("/"), default=None):
        tracks["camera"] = camera.path
    events = {"jump": "on_floor:off", "land": "on_floor:on"} if "on_floor" in tracks else {}
    return {"tracks": tracks, "events": events}
