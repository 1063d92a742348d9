"""Which runs to record: a take is one of them, before it exists."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import same, whole_characters
from runbox_desktop.core.text import excerpt, tuning_words
from runbox_desktop.recording.game import Game, unknown
from runbox_desktop.recording.parameter import Parameter, Tuning, Value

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


def read_sweep(game: Game, texts: Sequence[str]) -> list[Tuning]:
    """Each is NAME=A,B,C or NAME=LOW..HIGH:COUNT. Returns every combination."""
    named = _named(game, texts, "gravity=900,1200 or gravity=600..1800:5")
    axes = {name: _values(name, game.tuning[name], text) for name, text in named.items()}
    check_count(math.prod(map(len, axes.values())))
    return [dict(zip(axes, each, strict=True)) for each in product(*axes.values())]


def check_count(count: int) -> None:
    if count > MOST_TAKES:
        raise Refusal(f"That is {count:,} runs, and the limit is {MOST_TAKES}. Take fewer values or scenarios.")


def _values(name: str, parameter: Parameter, text: str) -> list[Value]:
    if ".." not in text or not parameter.is_number:
        return list(dict.fromkeys(parameter.value_of(name, each.strip()) for each in text.split(",")))
    ends, _, counted = text.partition(":")
    if not (counted.strip().isdecimal() and len(counted) < 20 and int(counted) > 1 and ends.count("..") == 1):
        raise Refusal(f"{excerpt(text)} is not a range. Write LOW..HIGH:COUNT, with a count of 2 or more.")
    check_count(count := int(counted))
    low, high = (float(parameter.value_of(name, each)) for each in ends.split(".."))
    values = [float(f"{(low * (count - 1 - at) + high * at) / (count - 1):.12g}") for at in range(count)]
    # A game that has only been given whole numbers may take no others.
    if parameter.is_whole and low.is_integer() and high.is_integer() and abs(high - low) >= count - 1:
        values = list(map(round, values))
    return list(dict.fromkeys(parameter.value_of(name, each) for each in values))
