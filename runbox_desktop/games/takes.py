"""Which runs to record: a take is one of them, before it exists."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import same, whole_characters
from runbox_desktop.core.text import excerpt, tuning_words
from runbox_desktop.games.config.game import Game, unknown
from runbox_desktop.games.config.parameter import Parameter, Tuning, Value
from runbox_desktop.games.moved_tape import Retimed
from runbox_desktop.games.tape import Tape

MOST_TAKES = 256
USUAL_LABEL = "stock"


class Take(NamedTuple):
    scenario: str
    tuning: Tuning
    """The values that are asked for. The rest are the game's present ones."""
    label: str
    seed: Any
    taping: bool = False
    """A person plays it, and the harness writes down what they hold."""
    pictures: bool = True
    """False lets an engine leave them out."""
    preview: bool = False
    """Its run is not saved, so a record command is told to leave out the pictures too."""
    ahead: bool = False
    """It may be played by a process that `Harness.start_ahead` has started."""
    drawn: bool = False
    """Even without pictures it is played on a display, as the game asks what is on the screen."""
    tape: Tape | None = None
    """Played in place of the scenario's file."""
    retimed: Retimed | None = None
    """Set where `tape` is the outcome of retiming. The run then still counts as one of the scenario's tape."""
    real_saves: bool = False
    """While taping: start from a copy of the person's saved games, which the scenario then keeps."""
    with_view: bool = True
    """False lets an engine leave out the camera, which takes longer to follow than a small game takes to play."""
    survey: bool = False
    """The game also reports what moves in it, and a path that it never finds is no fault."""
    may_reload: bool = False
    """Its running game may be told to `reload`."""


class Start(NamedTuple):
    """What changes are made to: the game as it is, or a run."""

    tuning: Tuning
    label: str
    seed: Any
    is_a_run: bool = False

    def take(self, scenario: str, changes: Mapping[str, Value], label: str | None = None) -> Take:
        changed = {name: value for name, value in changes.items() if not same(value, self.tuning[name])}
        asked = (self.tuning if self.is_a_run else {}) | dict(changes)
        return Take(scenario, asked, whole_characters(label or tuning_words(changed) or self.label), self.seed)

    def swept(self, scenario: str, fixed: Mapping[str, Value], point: Mapping[str, Value]) -> Take:
        """Every run of a sweep is named by its values, the unchanged one too."""
        named = {name: value for name, value in fixed.items() if not same(value, self.tuning[name])}
        return self.take(scenario, {**fixed, **point}, tuning_words({**point, **named}))


def parameter_of(game: Game, name: str) -> Parameter:
    if name not in game.tuning:
        raise unknown("parameter", name, game.tuning, "The game")
    return game.tuning[name]


def _named(game: Game, texts: Sequence[str], example: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise Refusal(f"{excerpt(text)} has no value. Write it as in {example}.")
        parameter_of(game, name := name.strip())
        if name in found:
            raise Refusal(f"{name} is given twice. Give it once.")
        found[name] = value
    return found


def read_settings(game: Game, texts: Sequence[str]) -> Tuning:
    """Each is NAME=VALUE."""
    return {name: game.tuning[name].value_of(name, text) for name, text in _named(game, texts, "gravity=900").items()}


def read_sweep(game: Game, texts: Sequence[str], most: int = MOST_TAKES) -> list[Tuning]:
    """Each is NAME=A,B,C or NAME=LOW..HIGH:COUNT. Returns every combination."""
    named = _named(game, texts, "gravity=900,1200 or gravity=600..1800:5")
    axes = {name: _values(name, game.tuning[name], text, most) for name, text in named.items()}
    check_count(math.prod(map(len, axes.values())), most)
    return [dict(zip(axes, each, strict=True)) for each in product(*axes.values())]


def check_count(count: int, most: int = MOST_TAKES) -> None:
    if count > most:
        raise Refusal(f"That is {count:,} runs, and the limit is {most:,}. Take fewer values or scenarios.")


def _values(name: str, parameter: Parameter, text: str, most: int) -> list[Value]:
    if ".." not in text or not parameter.is_number:
        return list(dict.fromkeys(parameter.value_of(name, each.strip()) for each in text.split(",")))
    ends, _, counted = text.partition(":")
    if not (counted.strip().isdecimal() and len(counted) < 20 and int(counted) > 1 and ends.count("..") == 1):
        raise Refusal(f"{excerpt(text)} is not a range. Write LOW..HIGH:COUNT, with a count of 2 or more.")
    count = int(counted)
    check_count(count, most)
    low, high = (float(parameter.value_of(name, each)) for each in ends.split(".."))
    values = [float(f"{(low * (count - 1 - at) + high * at) / (count - 1):.12g}") for at in range(count)]
    # A game that has only been given whole numbers may take no others.
    if parameter.is_whole and low.is_integer() and high.is_integer() and abs(high - low) >= count - 1:
        values = list(map(round, values))
    return list(dict.fromkeys(parameter.value_of(name, each) for each in values))
