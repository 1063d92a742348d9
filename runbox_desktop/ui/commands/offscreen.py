"""The bay as it is shown, drawn off screen at the clips' own sharpness: one picture, or every tick."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.tracks.run_data import Sides
from runbox_desktop.export.sides import Side, sound_of
from runbox_desktop.media.encode import ClipWriter
from runbox_desktop.media.pixels import Pixels
from runbox_desktop.media.stills import Stills
from runbox_desktop.system.files import output_file
from runbox_desktop.ui.bay.canvas import Canvas
from runbox_desktop.ui.bay.view_options import GAP, ViewMode, arrange
from runbox_desktop.ui.common import theme
from runbox_desktop.ui.playback.clip_player import ClipPlayer
from runbox_desktop.ui.playback.showing import Shot, Showing
from runbox_desktop.ui.playback.synced_player import SyncedPlayer
from runbox_desktop.ui.tracks.lanes_renderer import GUTTER, LanesRenderer

_WIDEST = 3840


def sides_in(player: SyncedPlayer) -> list[Side | None]:
    def side_of(clip_player: ClipPlayer, offset: int) -> Side:
        fault = str(clip_player.fault) if clip_player.fault else None
        return Side(
            clip_player.run,
            clip_player.timebase,
            clip_player.playable,
            offset,
            fault,
            clip_player.setting,
            clip_player.changes,
        )

    return [
        side_of(clip_player, offset) if clip_player else None
        for clip_player, offset in zip(player.clips, player.offsets, strict=True)
    ]


class OffscreenBay:
    """Made on the GUI thread. It shares nothing that changes, so it can then be used on any one thread."""

    def __init__(self, player: SyncedPlayer, canvas: Canvas, lanes: LanesRenderer | None, heard: Sides) -> None:
        options = replace(canvas.options)
        area = QRectF(canvas.rect())
        ratio = canvas.devicePixelRatioF()
        self._renderer = replace(
            canvas.renderer,
            options=options,
            kinds=deepcopy(canvas.renderer.kinds),
            reserve=0,
            clickable=False,
            preview=None,
            goal_box=None,
        )
        self._renderer.forget()
        self._showing = player.showing
        self._sides = sides_in(player)
        self._bounds, self._rate = player.transport.bounds, player.transport.rate
        self._ground = theme.colors().stage
        sizes = [shot.size if shot else None for shot in player.showing.shots]
        if options.zoom is None:
            own = (
                size[0] / place.picture.width()
                for size, place in zip(sizes, canvas.arrangement.places, strict=True)
                if size
            )
            ratio = min(max([ratio, *own]), _WIDEST / area.width())
        self._ratio = ratio
        self._arrangement = arrange(area, sizes, options, ratio)
        self._area = QRectF()
        for place in self._arrangement.places:
            self._area |= place.header | place.footer | place.frame
        self._area.adjust(-GAP, 0, GAP, 0)
        self._heard = heard
        self._floor = self._area.bottom()
        self._lanes = lanes and replace(lanes, width=max(round(self._area.width()) - GUTTER - GAP, 1), ratio=ratio)
        self._area.adjust(0, 0, 0, lanes.tops[-1] if lanes else 0)

    def picture(self) -> QImage:
        with ExitStack() as stack:
            return self._draw(self._showing.tick, self._open(stack, lambda: None))

    def save_picture(self, path: Path) -> None:
        with output_file(path) as scratch:
            if not self.picture().save(str(scratch), "PNG"):  # type: ignore[call-overload]
                raise Refusal(f"{path} can't be written. Check that the disk has space.")

    def save_video(self, path: Path, progress: Callable[[float], None]) -> None:
        """The loop range if play keeps to one, and else the whole timeline, in real time."""
        if self._arrangement.shared and self._renderer.options.view is ViewMode.STROBE:
            raise Refusal("The strobe is one still. Export it as a picture, or choose another view.")
        ticks = range(self._bounds[0], self._bounds[1] + 1)
        if self._lanes and not (self._lanes.in_view[0] <= ticks[0] and ticks[-1] <= self._lanes.in_view[1]):
            self._lanes = replace(self._lanes, in_view=self._bounds)
        sound = sound_of(self._heard, ticks[0])
        with output_file(path) as scratch, ClipWriter(scratch, self._rate, sound=sound) as clip, ExitStack() as stack:
            stills = self._open(stack, lambda: progress(0))
            for done, tick in enumerate(ticks):
                progress(done / len(ticks))
                clip.add(_pixels_of(self._draw(tick, stills)))

    def _open(self, stack: ExitStack, check_cancelled: Callable[[], None]) -> list[Stills | None]:
        """Check and open the clips. The bay may not have read them to the end, and an export shows every warning."""
        self._sides = [side and side.checked(check_cancelled) for side in self._sides]
        playables = (side and side.playable for side in self._sides)
        return [stack.enter_context(closing(Stills(each))) if each else None for each in playables]

    def _draw(self, tick: int, stills: list[Stills | None]) -> QImage:
        shots = []
        for shot, source, side in zip(self._showing.shots, stills, self._sides, strict=True):
            if shot and side:
                index = side.picture_at(tick) if source else None
                pixels = source.at(index or 0) if source else None
                shot = Shot(side.run, side.timebase, tick - side.offset, index, pixels, shot.size, side.fault)
            shots.append(shot)
        image = QImage((self._area.size() * self._ratio).toSize(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self._ratio)
        image.fill(QColor(self._ground))
        with QPainter(image) as painter:
            painter.translate(
                *(-round(edge * self._ratio) / self._ratio for edge in (self._area.left(), self._area.top()))
            )
            self._renderer.paint(painter, self._arrangement, Showing(tick, tuple(shots)), self._area)
            if self._lanes:
                painter.translate(self._area.left(), round(self._floor * self._ratio) / self._ratio)
                self._lanes.paint(painter, tick, QRectF(0, 0, self._area.width(), self._area.height()))
        image.setDevicePixelRatio(1)
        return image


def _pixels_of(image: QImage) -> Pixels:
    rgb = image.convertToFormat(QImage.Format.Format_RGB888)
    return np.ndarray((rgb.height(), rgb.width(), 3), np.uint8, rgb.constBits(), 0, (rgb.bytesPerLine(), 3, 1)).copy()
