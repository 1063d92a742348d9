"""The two runs of an export, and which of their pictures belongs to a tick."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

import numpy as np
from PIL import Image

from runbox_desktop.core.comparing.comparison import Comparison
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.sound import Samples
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.core.timing.transport import Transport
from runbox_desktop.core.tracks.run_data import RunData, Sides, differences_of, heard
from runbox_desktop.export.shape_drawing import draw_shapes
from runbox_desktop.media.changes import changes_in_copy
from runbox_desktop.media.container import BrokenClip
from runbox_desktop.media.footage import timebase_of
from runbox_desktop.media.pixels import Pixels, Size
from runbox_desktop.media.playable import Playable
from runbox_desktop.media.stills import Stills
from runbox_desktop.presentation.lanes import TrackLane
from runbox_desktop.presentation.overlays import Overlays, Placement, input_shapes, trail_shapes
from runbox_desktop.presentation.wording import picture_remarks

TICK_BITS = 20


class Side(NamedTuple):
    run: Item
    timebase: Timebase
    playable: Playable | None
    offset: int = 0
    """The timeline tick at which the run's own tick 0 lies."""
    fault: str | None = None
    setting: GameSetting = GameSetting()
    changes: bytes | None = None
    recorded: RunData | None = None

    @property
    def why_no_picture(self) -> str:
        return self.fault or ("The clip could not be opened." if self.run.clip else self.run.why_no_clip)

    def picture_at(self, tick: int) -> int:
        return self.timebase.picture_at(tick - self.offset)

    def remark(self, tick: int) -> str:
        """What must be said when the picture is not simply of this timeline tick."""
        own = tick - self.offset
        words = [f"its tick {own}"] if self.offset and 0 <= own <= self.run.frames else []
        words += picture_remarks(self.timebase, own, self.picture_at(tick) if self.playable else None)
        return " · ".join(words)

    def clip_warnings(self, tick: int) -> list[str]:
        """Short texts that say why the picture at this timeline tick may be the wrong one."""
        return self.timebase.doubts_at(tick - self.offset) if self.playable else []

    def checked(self, check_cancelled: Callable[[], None]) -> "Side":
        """The side after its whole clip is decoded: without the clip if that is damaged, and with any warnings."""
        if self.playable is None or self.changes is not None:
            return self
        try:
            changes = changes_in_copy(self.playable, check_cancelled)
        except BrokenClip as error:
            return self._replace(playable=None, fault=error.cause)
        return self._replace(changes=changes, timebase=timebase_of(self.run, self.playable.clip, self.setting, changes))


class Shown(NamedTuple):
    """What of the tracks an export draws."""

    lanes: Sequence[TrackLane] = ()
    overlays: Overlays = Overlays()


PLAIN = Shown()


def comparison_of(a: Side, b: Side) -> Comparison:
    comparison = Comparison.of(a.run, b.run, a.setting.ignore_fields)
    if a.recorded and b.recorded:
        return comparison.with_measures(a.recorded.measures, b.recorded.measures)
    return comparison


def first_difference(a: Side, b: Side) -> int | None:
    """The first tick at which an event or a track differs."""
    ticks = list(differences_of([a.recorded, b.recorded], a.setting.ignore_fields).values())
    if (of_events := comparison_of(a, b).first_divergence) is not None:
        ticks.append(of_events)
    return min(ticks, default=None)


def sound_of(sides: Sides, first: int) -> Callable[[int, int], Samples] | None:
    """The sound for a clip that has a picture for each tick from `first`. A is on the left and B on the right."""
    if not any(side and side.sound for side in sides):
        return None
    return lambda index, length: heard(sides, first + index, length)


def timeline_of(sides: Sequence[Side]) -> Transport:
    timeline = Transport()
    timeline.fit([(side.timebase, side.offset) for side in sides])
    return timeline


def every_tick(timeline: Transport) -> range:
    count = timeline.last - timeline.first + 1
    if count > 2**TICK_BITS:
        raise Refusal(f"The runs span {count:,} ticks, and an export holds {2**TICK_BITS:,}. Export a png instead.")
    return range(timeline.first, timeline.last + 1)


@contextmanager
def pictures_of(
    sides: Sequence[Side], sizes: Sequence[Size], overlays: Overlays
) -> Iterator[Callable[[int], list[Pixels | None]]]:
    """Gives a function from a timeline tick to each side's picture, with its overlays."""
    with ExitStack() as stack:
        stills = [
            stack.enter_context(closing(Stills(side.playable, size))) if side.playable else None
            for side, size in zip(sides, sizes, strict=True)
        ]
        yield lambda tick: [
            _overlaid(each.at(sides[slot].picture_at(tick)), sides, slot, tick, overlays) if each else None
            for slot, each in enumerate(stills)
        ]


def _overlaid(pixels: Pixels, sides: Sequence[Side], slot: int, tick: int, overlays: Overlays) -> Pixels:
    side, recorded = sides[slot], [each.recorded for each in sides]
    assert side.playable
    shown = side.timebase.tick_of(side.picture_at(tick))
    at = Placement(0, 0, pixels.shape[1] / side.playable.clip.size[0])
    shapes = trail_shapes(recorded, slot, shown, overlays, at)
    shapes += input_shapes(side.recorded, slot, shown, overlays, 0, pixels.shape[0])
    if not shapes:
        return pixels
    image = Image.fromarray(pixels)
    draw_shapes(image, shapes)
    return np.asarray(image)
