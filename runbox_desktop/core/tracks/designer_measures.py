"""The measures that designers use, as lines of runbox.toml, for whichever of them a run shows."""

from typing import Any

import numpy as np

from runbox_desktop.core.tracks.measure import Span
from runbox_desktop.core.tracks.moments import track_named
from runbox_desktop.core.tracks.named_measures import work_out
from runbox_desktop.core.tracks.track_format import NamedMeasure
from runbox_desktop.core.tracks.tracks import Track, Tracks

MeasureLines = dict[str, dict[str, Any]]
_LONGEST_DELAY = 30
"""A movement that begins more ticks than this after a press is not put down to it."""
_SHORTEST_FALL = 5
"""A point that speeds up downwards on this many ticks, with nothing held, has gravity."""


def designer_measures(tracks: Tracks, point: str = "hero") -> MeasureLines:
    """They need the point, and use its velocity, `on_floor` and the inputs as far as the run has them.

    A point with a z is in metres, with y up. Any other is in pixels, with y down.
    """
    if point not in tracks.points:
        return {}
    play = _Play(tracks, point)
    lines = play.jump_lines() | play.flap_lines() | play.running_lines()
    if "delay" not in lines:
        lines |= play.jump_delay_line()
    return lines


class _Play:
    def __init__(self, tracks: Tracks, point: str) -> None:
        self._tracks, self._point = tracks, point
        self._is_3d = tracks.number(f"{point}.z") is not None
        self._unit = "m" if self._is_3d else "px"
        self._still = 0.01 if self._is_3d else 1
        """A speed below this is standing still."""
        floor = tracks.by_name.get("on_floor")
        self._has_floor = floor is not None and floor.kind == "flag" and bool(floor.values.any())
        self._falls_without_floor = not (self._is_3d or self._has_floor) and self._falls_by_itself()
        if self._is_3d:
            self._ground_axes = "xz"
        else:
            self._ground_axes = "x" if self._has_floor or self._falls_without_floor else "xy"
        self._distance = {"track": f"{point}.{self._ground_axes}", "take": "distance", "unit": self._unit}

    def jump_lines(self) -> MeasureLines:
        if not self._has_floor:
            return {}
        rising = self._vertical_velocity()
        starts = ["on_floor:off"]
        if rising:
            # For a play that drops off a ledge before it first jumps.
            starts.append(f"{rising} > {self._still}" if self._is_3d else f"{rising} < -{self._still}")
        for start in starts:
            in_air = {"from": start, "to": "on_floor:on"}
            height = in_air | {"track": f"{self._point}.y", "take": "height", "unit": self._unit}
            if not self._value(height):
                continue
            lines: MeasureLines = {"height": height}
            top = {"from": start, "to": f"{rising}:{'fall' if self._is_3d else 'rise'}", "take": "ticks"}
            if rising and self._value(top):
                lines["to_top"] = top
            lines["air"] = in_air | {"take": "ticks"}
            if self._value(in_air | self._distance):
                lines["length"] = in_air | self._distance
            return lines
        return {}

    def flap_lines(self) -> MeasureLines:
        """For a bird, or a jumper with no `on_floor`. The jump runs from a press to the top of its arc."""
        rising = self._vertical_velocity()
        if not (self._falls_without_floor and rising):
            return {}
        for held in self._inputs():
            to_top = {"from": f"{held.name}:on", "to": f"{rising}:rise"}
            height = to_top | {"track": f"{self._point}.y", "take": "height", "unit": self._unit}
            if self._launches(held, rising) and self._undisturbed_span(height) and self._value(height):
                return {"height": height, "to_top": to_top | {"take": "ticks"}}
        return {}

    def running_lines(self) -> MeasureLines:
        """Each is of the first input that shows it."""
        velocity = self._velocity(self._ground_axes)
        if velocity is None:
            return {}
        speed = f"|{velocity}|"
        lines: MeasureLines = {}
        for held in self._inputs():
            press, release = f"{held.name}:on", f"{held.name}:off"
            delay = {"from": press, "to": f"{speed} > {self._still}", "abortOn": release, "take": "ticks"}
            if not self._is_prompt(delay) or not self._moves_while_held(held, speed):
                continue
            to_speed = {"from": press, "to": release, "track": speed, "take": "to_max"}
            if self._value(to_speed):
                lines.setdefault("to_speed", to_speed)
            stop = {"from": release, "to": f"{speed} < {self._still}", "abortOn": press} | self._distance
            if self._stops_unsteered(stop):
                lines.setdefault("stopping", stop)
            lines.setdefault("delay", delay)
        return lines

    def jump_delay_line(self) -> MeasureLines:
        for held in self._inputs() if self._has_floor else ():
            delay = {"from": f"{held.name}:on", "to": "on_floor:off", "take": "ticks"}
            if self._is_prompt(delay):
                return {"delay": delay}
        return {}

    def _velocity(self, axes: str) -> str | None:
        """The name of the point's velocity along these axes."""
        if all(self._tracks.number(f"velocity.{axis}") for axis in axes):
            return f"velocity.{axes}"
        own = f"{self._point}.v{axes}"
        return own if self._tracks.number(own) else None

    def _vertical_velocity(self) -> str | None:
        """A `velocity_y` is in the game's own unit, so only its sign is of use, and only if that is the sign of y."""
        if name := self._velocity("y"):
            return name
        velocity, steps = self._tracks.number("velocity_y"), self._vertical_steps()
        if velocity is None or steps is None:
            return None
        agreement = np.interp(steps.ticks, velocity.ticks, velocity.values) @ steps.values if len(velocity.ticks) else 0
        return velocity.name if agreement > 0 else None

    def _vertical_steps(self) -> Track | None:
        place = self._tracks.number(f"{self._point}.y")
        return place.rate(1) if place else None

    def _falls_by_itself(self) -> bool:
        steps = self._vertical_steps()
        if steps is None:
            return False
        speeds_up = (steps.values[:-1] > 0) & (steps.values[1:] > steps.values[:-1] * 1.01)
        inputs = self._inputs()
        unsteered = [tick for tick in steps.ticks[1:][speeds_up] if not any(each.at(tick) for each in inputs)]
        return len(unsteered) >= _SHORTEST_FALL

    def _launches(self, held: Track, rising: str) -> bool:
        """Whether the point was not going up before the input's first press, and is just after it."""
        press, velocity = self._presses(held)[0], self._tracks.by_name[rising]
        before, after = velocity.at(press - 1), velocity.at(press + 2)
        return isinstance(before, float) and isinstance(after, float) and after < 0 <= before

    def _inputs(self) -> list[Track]:
        """Those that are pressed, the earliest first."""
        pressed = [each for each in self._tracks.inputs if each.kind == "flag" and self._presses(each)]
        return sorted(pressed, key=lambda each: self._presses(each)[0])

    def _presses(self, held: Track) -> list[int]:
        return list(held.becomes(True, self._tracks.first).tolist())

    def _moves_while_held(self, held: Track, speed: str) -> bool:
        """Whether the point still moves on the last tick of the input's first hold, and so has not met a wall."""
        releases = [tick for tick in held.becomes(False, self._tracks.first) if tick > self._presses(held)[0]]
        last_held = int(releases[0]) - 1 if releases else self._tracks.last
        value = track_named(speed, self._tracks).at(last_held)
        return isinstance(value, float) and value > self._still

    def _stops_unsteered(self, line: dict[str, Any]) -> bool:
        """If another input is held at the release, as on turning round, the distance is that input's run."""
        span = self._undisturbed_span(line)
        return span is not None and not any(each.at(span.start) for each in self._inputs())

    def _is_prompt(self, line: dict[str, Any]) -> bool:
        span = self._undisturbed_span(line)
        return span is not None and span.value is not None and span.value <= _LONGEST_DELAY

    def _undisturbed_span(self, line: dict[str, Any]) -> Span | None:
        """The measure's first span, if it completes, and nothing is pressed between its start and its end."""
        spans = work_out(NamedMeasure.model_validate(line), (), self._tracks, {}).spans
        if not spans or spans[0].end is None or spans[0].value is None:
            return None
        start, end = spans[0].start, spans[0].end
        presses = (tick for each in self._inputs() for tick in self._presses(each))
        return None if any(start < tick <= end for tick in presses) else spans[0]

    def _value(self, line: dict[str, Any]) -> float | None:
        return work_out(NamedMeasure.model_validate(line), (), self._tracks, {}).value
