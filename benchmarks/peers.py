"""mpv and a plain QMediaPlayer, each on one clip. Neither has to paint, which favours them."""

import json
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer, QUrl
from PySide6.QtMultimedia import QMediaPlayer, QVideoFrame, QVideoSink

from benchmarks.clips import RATE


def _timed(act: Callable[[], object]) -> float:
    time.sleep(0.05)
    began = time.perf_counter()
    act()
    return time.perf_counter() - began


@contextmanager
def _mpv(clip: Path) -> Iterator[Callable[..., None]]:
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AddressFamily["AF_UNIX"]) as link:
        options = ["--no-config", "--idle", "--pause", "--keep-open", "--vo=null", "--no-audio", "--really-quiet"]
        with subprocess.Popen(["mpv", *options, f"--input-ipc-server={folder}/mpv"]) as process:
            try:
                while link.connect_ex(f"{folder}/mpv") and process.poll() is None:
                    time.sleep(0.05)
                link.settimeout(30)
                lines = link.makefile()

                def command(*words: object) -> None:
                    link.sendall(json.dumps({"command": words}).encode() + b"\n")
                    while json.loads(lines.readline()).get("event") != "playback-restart":
                        pass

                command("loadfile", str(clip))
                yield command
            finally:
                process.kill()


def mpv(clip: Path, ticks: Sequence[int]) -> dict[str, list[float]]:
    with _mpv(clip) as command:
        jumps, steps = [], []
        for tick in ticks:
            jumps.append(_timed(partial(command, "seek", tick / RATE, "absolute+exact")))
            steps.append(_timed(partial(command, "frame-back-step")))
    return {"jump": jumps, "step": steps}


def qmediaplayer(clip: Path, ticks: Sequence[int]) -> dict[str, list[float]]:
    player, sink, loop = QMediaPlayer(), QVideoSink(), QEventLoop()
    wanted = 0

    def on_frame(frame: QVideoFrame) -> None:
        if frame.isValid() and round(frame.startTime() * RATE / 1e6) == wanted:
            QTimer.singleShot(0, loop, loop.quit)

    def show(tick: int) -> None:
        nonlocal wanted
        wanted = tick
        player.setPosition(round((tick + 0.5) * 1000 / RATE))
        loop.exec()

    sink.videoFrameChanged.connect(on_frame)
    player.setVideoSink(sink)
    player.setSource(QUrl.fromLocalFile(clip))
    player.pause()
    loop.exec()

    jumps, steps = [], []
    for tick in ticks:
        jumps.append(_timed(partial(show, tick)))
        steps.append(_timed(partial(show, tick - 1)))
    player.setSource(QUrl())
    return {"jump": jumps, "step": steps}
