"""A comparison as a video, or one tick of it as a picture."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from runbox_desktop.core.errors import Refusal
from runbox_desktop.export.pair_picture import PairPicture
from runbox_desktop.export.sides import (
    PLAIN,
    Shown,
    Side,
    every_tick,
    first_difference,
    pictures_of,
    sound_of,
    timeline_of,
)
from runbox_desktop.export.target import export_file
from runbox_desktop.media.encode import ClipWriter


def export_video(a: Side, b: Side, path: Path, progress: Callable[[float], None], shown: Shown = PLAIN) -> None:
    with export_file(path, (a.run, b.run)) as scratch:
        sides = [side.checked(lambda: progress(0)) for side in (a, b)]
        picture = PairPicture(sides, shown.lanes)
        ticks, rate = every_tick(picture.timeline), picture.timeline.rate.limit_denominator(1001)
        sound = sound_of([side.recorded for side in sides], ticks[0])
        with (
            pictures_of(sides, picture.sizes, shown.overlays) as pictures,
            ClipWriter(scratch, rate, sound=sound) as writer,
        ):
            for done, tick in enumerate(ticks):
                progress(done / len(ticks))
                writer.add(np.asarray(picture.at(tick, pictures(tick))))
        progress(1)


def export_png(
    a: Side, b: Side, tick: int | None, path: Path, progress: Callable[[float], None], shown: Shown = PLAIN
) -> int:
    """Returns the tick that was drawn. Without one given, that is the first difference, else 0."""
    timeline = timeline_of((a, b))
    if tick is None:
        tick = timeline.clamp(first_difference(a, b) or 0)
    with export_file(path, (a.run, b.run)) as scratch:
        picture_of([side.checked(lambda: progress(0)) for side in (a, b)], tick, shown).save(scratch, "PNG")
        progress(1)
    return tick


def picture_of(sides: Sequence[Side], tick: int, shown: Shown) -> Image.Image:
    timeline = timeline_of(sides)
    if tick != timeline.clamp(tick):
        raise Refusal(f"These runs have no tick {tick}. Choose one from {timeline.first} to {timeline.last}.")
    picture = PairPicture(sides, shown.lanes)
    with pictures_of(sides, picture.sizes, shown.overlays) as pictures:
        return picture.at(tick, pictures(tick))
