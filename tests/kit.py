"""Makes the runs and clips that tests look at. A clip draws each picture's index as bars, lowest bit on the left."""

import json
import os
import shutil
import sys
import time
import wave
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import psutil
import pytest

from runbox_desktop.core.runs.result_reader import read_result
from runbox_desktop.media.sound import read_sound

BITS = 14
GREEN = (32, 192, 64)


def jump(reach=138.67, start=22, end=53):
    return [
        {"frame": 9, "name": "land", "x": 80, "y": 300},
        {"frame": start, "name": "jump", "x": 132, "y": 300},
        {"frame": end, "name": "land", "x": 132 + reach, "y": 300},
    ]


def result(minute=0, **fields):
    run_at = f"2026-08-08T{10 + minute // 60:02}:{minute % 60:02}:00Z"
    return {"run_at": run_at, "frames": 112, "passed": True, "events": jump(), **fields}


def run_of(key="game/gap/1", clip=None, **fields):
    return read_result(json.dumps(result(**fields)).encode(), key, clip=clip)


def write_run(project, key, clip=None, **fields):
    folder = project / ".harness-out" / key
    folder.mkdir(parents=True, exist_ok=True)
    if clip:
        (folder / f"clip{Path(clip).suffix}").write_bytes(Path(clip).read_bytes())
    fields.setdefault("label", key.rpartition("/")[2])
    (folder / "result.json").write_text(json.dumps(result(**fields)), "utf-8")
    return folder


def remove(folder):
    """Under Wine, a file that is deleted during a read stays in its folder until that read is over."""
    for _ in range(20):
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            return
        time.sleep(0.05)
    shutil.rmtree(folder)


def numbered(index, size=(168, 90), shade=128):
    width, height = size
    pixels = np.full((height, width, 3), shade, np.uint8)
    bits = (index >> (np.arange(width) * BITS // width)) & 1
    pixels[: height // 4] = (bits * 255).astype(np.uint8)[None, :, None]
    return pixels


def number_in(pixels):
    height, width = pixels.shape[:2]
    return sum(int(pixels[height // 8, int((bit + 0.5) * width / BITS), 1] > 128) << bit for bit in range(BITS))


def write_clip(path, stamps=range(112), rate=60, size=(168, 90), *, draw=None, codec="libx264", **how):
    """Picture i has the timestamp stamps[i] / rate, and draws that stamp's distance from the first."""
    with av.open(str(path), "w", options=how.get("container", {})) as container:
        stream = container.add_stream(codec, rate=rate, options=how.get("options", {}))
        stream.width, stream.height = size
        stream.pix_fmt = how.get("pix_fmt", "yuv420p")
        colors = {}
        if "color" in how:
            matrix, tag, full = how["color"]
            stream.codec_context.colorspace, stream.codec_context.color_range = tag, 1 + full
            colors = {"dst_colorspace": matrix, "dst_color_range": 1 + full}
        if "aspect" in how:
            stream.codec_context.sample_aspect_ratio = how["aspect"]
        if "rotation" in how:
            stream.set_display_rotation(how["rotation"], *how.get("flips", ()))
        if "curve" in how:
            stream.codec_context.color_trc = how["curve"]
        for stamp in stamps:
            pixels = draw(stamp) if draw else numbered(stamp - max(stamps[0], 0) if stamp >= 0 else 9999, size)
            picture = av.VideoFrame.from_ndarray(pixels, format="rgba" if pixels.shape[2] == 4 else "rgb24")
            picture = picture.reformat(format=stream.pix_fmt, **colors)
            picture.pts, picture.time_base = stamp, Fraction(1, rate)
            container.mux(stream.encode(picture))
        container.mux(stream.encode(None))
    return path


def _green(_):
    return np.full((90, 168, 3), GREEN, np.uint8)


RECIPES = {
    "plain.mp4": {},
    "long.mp4": {"stamps": range(200)},
    "large.mp4": {"size": (644, 360)},
    "one-keyframe.mp4": {"stamps": range(600), "options": {"g": "600", "sc_threshold": "0"}},
    "open-groups.mp4": {
        "options": {"x264-params": "open-gop=1:keyint=18:min-keyint=18:bframes=3:b-adapt=0:scenecut=0"}
    },
    "one-picture.mp4": {"stamps": range(1)},
    "late-start.mp4": {"options": {"bf": "3", "x264-params": "b-adapt=0"}, "container": {"use_editlist": "0"}},
    "offset.mp4": {"stamps": range(300, 412)},
    "trimmed.mp4": {"stamps": range(-7, 112)},
    "fragmented.mp4": {"container": {"movflags": "frag_keyframe+empty_moov"}, "options": {"g": "30"}},
    "index-first.mp4": {"container": {"movflags": "faststart"}},
    "stride3.mp4": {"stamps": range(38), "rate": 20},
    "stride3-wrong-rate.mp4": {"stamps": range(38)},
    "variable-rate.mp4": {"stamps": [*range(0, 60, 3), *range(60, 112)]},
    "odd-size-444.mp4": {"size": (169, 91), "pix_fmt": "yuv444p"},
    "422.mp4": {"pix_fmt": "yuv422p"},
    "wide-pixels.mp4": {"aspect": Fraction(2)},
    "ten-bit.mp4": {"pix_fmt": "yuv420p10le"},
    "av1.mp4": {"codec": "libsvtav1", "options": {"preset": "12"}},
    "hevc.mp4": {"codec": "libx265", "options": {"preset": "ultrafast", "x265-params": "log-level=none"}},
    "vp9.webm": {"codec": "libvpx-vp9", "options": {"deadline": "realtime", "cpu-used": "8"}},
    "vp8.webm": {"codec": "libvpx", "options": {"deadline": "realtime"}},
    "dropped.mp4": {"stamps": [*range(30), *range(32, 112)]},
    "intra-refresh.mp4": {"options": {"x264-params": "intra-refresh=1:keyint=30:bframes=0:scenecut=0"}},
    "mjpeg.avi": {"codec": "mjpeg", "pix_fmt": "yuvj420p"},
    "h264.avi": {},
    "h264.mkv": {},
    "h264.ts": {},
    "prores.mov": {"codec": "prores", "pix_fmt": "yuv422p10le"},
    "rotated.mp4": {"rotation": 90},
    "green-709-full.mp4": {"stamps": range(10), "draw": _green, "color": ("ITU709", 1, True)},
    "green-709-444.mp4": {"stamps": range(10), "draw": _green, "color": ("ITU709", 1, False), "pix_fmt": "yuv444p"},
    "green-jpeg.avi": {
        "stamps": range(10),
        "draw": _green,
        "color": ("ITU601", 5, True),
        "codec": "mjpeg",
        "pix_fmt": "yuvj420p",
        "options": {"qmax": "2"},
    },
    "green-601-limited.mp4": {"stamps": range(10), "draw": _green, "color": ("ITU601", 6, False)},
}


def is_running(pid):
    try:
        return psutil.Process(pid).is_running() and (os.name == "nt" or psutil.Process(pid).status() != "zombie")
    except psutil.NoSuchProcess:
        return False


def link(path, target):
    try:
        path.symlink_to(target, target_is_directory=os.path.isdir(target))
    except OSError:
        pytest.skip("this user may not make symbolic links")
    if not path.is_symlink():
        pytest.skip("this system makes no symbolic links")


@contextmanager
def held(path):
    """As a program on Windows that shares nothing."""
    import _winapi

    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


def jump_tracks(air=31, frames=112):
    """The button goes down at 21, and the hero is in the air from 22. The camera follows it."""
    lines = ["tick,hero.x,hero.y,hero.vy,camera.x,camera.y,input.jump,on_floor,pose"]
    for tick in range(frames):
        flown = tick - 22 if 22 <= tick < 22 + air else None
        y, vy = (70, 0) if flown is None else (70 - min(flown, air - flown), -60 if flown < air // 2 else 60)
        cells = (
            100 + 2 * tick,
            y,
            vy,
            16 + 2 * tick,
            0,
            21 <= tick < 41,
            flown is None,
            "run" if flown is None else "fly",
        )
        lines.append(",".join(map(str, (tick, *cells))))
    return "\n".join(lines) + "\n"


def write_tracked(project, key, clip=None, air=31, sound=None, **fields):
    fields = {"view": {"camera": "camera"}, "units": {"hero.vy": "px/s", "hero.y": "px"}, "tick_rate": 60, **fields}
    folder = project / ".harness-out" / key
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tracks.csv").write_text(jump_tracks(air))
    if sound is not None:
        write_wav(folder / "clip.wav", sound)
    fields.setdefault("events", jump(2 * air, 22, 22 + air))
    return write_run(project, key, clip, **fields)


def write_wav(path, samples, rate=48_000):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(np.asarray(samples, "<i2").tobytes())


def beep(tick, frames=112):
    """Silence at 60 ticks a second, but for a tone during one tick."""
    samples = np.zeros(frames * 800)
    samples[tick * 800 : (tick + 1) * 800] = np.sin(np.arange(800) / 5) * 20_000
    return samples


def loudest_ticks(path):
    """Of the left channel and the right."""
    samples = np.abs(read_sound(str(path), Fraction(0)).astype(int))
    return samples[: len(samples) // 800 * 800].reshape(-1, 800, 2).sum(axis=1).argmax(axis=0).tolist()


def write_game(project, record=(), more="", tuning=""):
    """A runbox.toml for the harness in games/game.py."""
    command = json.dumps([sys.executable, str(Path(__file__).with_name("games") / "game.py"), *record])
    (project / "runbox.toml").write_text(
        f"""version = 1

[games.hop]  # the first game
record = {command}
play = {command}
scenarios = ["gap", "ledge"]
seed = 3
{more}

[games.hop.tuning]
gravity = {{ default = 1200, min = 600, max = 2400, step = 10 }}  # px/s²
speed = {{ default = 1.0, min = 0, max = 2 }}
coyote = true
fate = ""
{tuning}
""",
        "utf-8",
    )


def all_end(pids):
    """Whether the processes that this file lists are gone within a few seconds."""
    until = time.monotonic() + 5
    while any(is_running(int(pid)) for pid in pids.read_text().split()):
        if time.monotonic() > until:
            return False
        time.sleep(0.02)
    return True
