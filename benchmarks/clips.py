"""Clips like a game's: a scrolling, textured level and a sprite, with each picture's index as bars along the top."""

import json
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from runbox_desktop.media.encode import ClipWriter
from runbox_desktop.media.pixels import Pixels
from runbox_desktop.system.files import replacing, write_text

RATE = 60
PICTURES = 600
BITS = 10
SIZES = {"270p": (480, 270), "720p": (1280, 720), "1080p": (1920, 1080)}
X264_DEFAULTS = {"crf": "23", "preset": "medium", "g": "250"}


def number_in(pixels: Pixels) -> int:
    height, width = pixels.shape[:2]
    return sum(int(pixels[height // 24, int((bit + 0.5) * width / BITS), 1] > 128) << bit for bit in range(BITS))


def numbered(pixels: Pixels, index: int) -> Pixels:
    height, width = pixels.shape[:2]
    pixels[: height // 12] = (((index >> (np.arange(width) * BITS // width)) & 1) * 255)[None, :, None]
    return pixels


def _write_clip(path: Path, size: tuple[int, int], jump: float) -> None:
    width, height = size
    dice = np.random.default_rng(1)
    unit = height // 135
    sky = np.linspace((40, 30, 90), (240, 150, 110), height).astype(np.uint8)[:, None].repeat(width * 2, 1)
    grain = (
        dice.integers(0, 70, (height // unit + 1, width * 2 // unit + 1, 1), np.uint8).repeat(unit, 0).repeat(unit, 1)
    )
    hills = np.arange(height)[:, None] > height * (0.6 + 0.1 * np.sin(np.arange(width * 2) * 6 * np.pi / width))
    level = np.where(hills[..., None], grain[:height, : width * 2] + np.array((30, 90, 50), np.uint8), sky)
    with replacing(path) as scratch, ClipWriter(scratch, RATE, X264_DEFAULTS) as clip:
        for index in range(PICTURES):
            left = index * width // PICTURES
            pixels = level[:, left : left + width].copy()
            top = int(height * (0.55 - jump * abs(np.sin(index / 20))))
            pixels[top : top + 10 * unit, width // 3 : width // 3 + 8 * unit] = (255, 210, 60)
            clip.add(numbered(pixels, index))


def repeat(source: Path, path: Path, times: int) -> None:
    with replacing(path) as scratch, av.open(str(scratch), "w", format="mp4") as output:
        target = None
        for turn in range(times):
            with av.open(str(source)) as clip:
                target = target or output.add_stream_from_template(clip.streams.video[0])
                for packet in clip.demux(video=0):
                    if packet.pts is not None and packet.dts is not None:
                        shift = int(Fraction(turn * PICTURES, RATE) / packet.time_base)
                        packet.pts += shift
                        packet.dts += shift
                        packet.stream = target
                        output.mux(packet)


def project(folder: Path, size: str, seconds: int = 10) -> Path:
    """A project with one pair of runs. It is kept, as encoding takes longer than measuring."""
    root = folder / f"{size}-{seconds}s"
    for minute, (name, jump) in enumerate((("a", 0.25), ("b", 0.3))):
        path = clip_of(root, name)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            if seconds == 10:
                _write_clip(path, SIZES[size], jump)
            else:
                repeat(clip_of(project(folder, size), name), path, seconds // 10)
        write_result(path.parent, minute, seconds)
    return root


def write_result(folder: Path, minute: int, seconds: int) -> None:
    events = [{"frame": tick, "name": ("jump", "land")[tick // 30 % 2], "x": tick} for tick in range(0, 600, 30)]
    fields = {"run_at": f"2026-01-01T10:0{minute}:00Z", "frames": seconds * RATE, "passed": True, "events": events}
    write_text(folder / "result.json", json.dumps(fields))


def clip_of(root: Path, name: str) -> Path:
    return root / ".harness-out" / "game" / "scroll" / name / "clip.mp4"
