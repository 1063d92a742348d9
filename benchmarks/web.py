"""A browser game against real time and a bare page: `python -m benchmarks.web PROJECT [GAME [SCENARIO]]`.

The game must be set up with a `folder`. The target for pictures is for a page that shows only a canvas.
RUNBOX_BENCHMARK_SHARE=0.1 makes fewer turns, to see that it works.
"""

import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.godot import seconds_of
from benchmarks.harness import print_head, print_row, verdict
from benchmarks.previews import turns
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.linked.inputs import changes_of
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.web.browser import USUAL_WINDOW, Browser, Tab
from runbox_desktop.games.web.harness import USUAL_PAGE, WebHarness
from runbox_desktop.games.web.page import RATE
from runbox_desktop.services.previews.previewer import Previewer
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.services.recording.playing import play_take

_TICKS = 600
_PICTURES = 90
"""Without a graphics card, each takes a WebGL game about a tenth of a second."""
_PICTURES_AT_ONCE = 10
_TIMES_REAL_TIME = 20
_TIMES_BARE_PICTURES = 1.3

# The least that steps a page: its frames and its clock. A frame that only loads gets the time to do so.
_BARE_CLOCK = """{
  let frames = [], now = 0;
  const pause = window.setTimeout.bind(window);
  window.requestAnimationFrame = (callback) => frames.push(callback);
  performance.now = () => now;
  const tick = () => { now += 1000 / 60 + 1e-6; for (const callback of frames.splice(0)) callback(now) };
  window.loaded = new Promise((done) => addEventListener("load", done));
  window.warmUp = async () => { for (let at = 0; at < 30; at++) { await new Promise((go) => pause(go, 50)); tick() } };
  window.film = (ticks) => {
    const canvas = document.querySelector("canvas");
    return Array.from({ length: ticks }, () => (tick(), canvas.toDataURL("image/jpeg", 0.95))).join();
  };
}"""


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


class _BarePage:
    """The game in the same kind of browser, from Python's own server, with none of our scripts."""

    def __init__(self, tab: Tab, address: str) -> None:
        self._tab, self._address = tab, address

    def reload(self) -> None:
        self._tab.load(self._address, _BARE_CLOCK, USUAL_WINDOW, lambda: None)
        self._tab.evaluate("loaded.then(() => '')", lambda: None)

    def seconds_to_film(self, ticks: int) -> float:
        self.reload()
        self._tab.evaluate("warmUp()", lambda: None)
        self._tab.evaluate(f"film({_PICTURES_AT_ONCE})", lambda: None)
        began = time.perf_counter()
        for done in range(0, ticks, _PICTURES_AT_ONCE):
            self._tab.evaluate(f"film({min(_PICTURES_AT_ONCE, ticks - done)})", lambda: None)
        return time.perf_counter() - began


@contextmanager
def bare_page(harness: WebHarness) -> Iterator[_BarePage]:
    files = partial(_QuietFiles, directory=str(harness.files.folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server, closing(Browser(harness.program())) as browser:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with closing(browser.new_tab()) as tab:
            tab.server.origin = f"http://127.0.0.1:{server.server_port}"
            yield _BarePage(tab, f"/{harness.game.page or USUAL_PAGE}")
        server.shutdown()


def seconds_to_step(harness: WebHarness, take: Take, tape: Tape, scratch: Path) -> float:
    """For the ticks after the lead-in, without the loading."""
    with harness.run(take._replace(pictures=False), scratch, Watch()) as game:
        game.play(max(tape.first_tick, 1), changes_of(tape))
        return seconds_of(lambda: game.play(_TICKS, []))


def seconds_to_film(harness: WebHarness, take: Take, tape: Tape, scratch: Path) -> float:
    """Until the clip is whole. The loading, the lead-in and the first pictures are left out."""
    counted_from = tape.first_tick + _PICTURES_AT_ONCE
    filmed = take._replace(tape=tape._replace(ticks=counted_from + turns(_PICTURES)))
    reached_at: dict[int, float] = {}
    watch = Watch(ticks=lambda done, _: reached_at.setdefault(done, time.perf_counter()))
    play_take(harness, filmed, scratch / "run", watch)
    return time.perf_counter() - reached_at[counted_from]


def report(folder: Path, scratch: Path, game: str | None = None, scenario: str | None = None) -> None:
    project, file = Project.at(folder), ProjectFile(folder)
    harness = harness_of(project, file, game or next(iter(file.games)))
    assert isinstance(harness, WebHarness)
    take = harness.start().take(scenario or harness.scenarios()[0], {})
    tape = harness.needed_tape(take)
    assert tape
    name, parameter = next(iter(harness.game.tuning.items()))
    seconds: dict[str, list[float]] = {each: [] for each in ("step", "film", "bare film", "preview", "reload")}
    with bare_page(harness) as bare, closing(Previewer(project, harness, file, GameSetting())) as previewer:
        # These start the browsers and fill their caches.
        previewer.play(take)
        bare.reload()
        for turn in range(turns(5)):
            changed = take._replace(tuning={name: parameter.at(turn / 10)})
            seconds["step"].append(seconds_to_step(harness, take, tape, scratch))
            seconds["preview"].append(seconds_of(partial(previewer.play, changed)))
            seconds["reload"].append(seconds_of(bare.reload))
        for _ in range(turns(3)):
            seconds["film"].append(seconds_to_film(harness, take, tape, scratch))
            seconds["bare film"].append(bare.seconds_to_film(turns(_PICTURES)))
    step, film, bare_film, preview, reload = map(median, seconds.values())
    speed, allowed = _TICKS / RATE / step, reload + tape.ticks / RATE / _TIMES_REAL_TIME
    print_head("", "Ours", "Against", "Ratio", "Target")
    ticks = f"{step:.2f} s", f"{_TICKS / RATE:.0f} s of real time", f"{speed:.1f}× as fast"
    print_row(f"{_TICKS} ticks without pictures", *ticks, verdict(speed >= _TIMES_REAL_TIME))
    pictures = f"{film:.2f} s", f"{bare_film:.2f} s to draw and read the canvas", f"{film / bare_film:.2f}"
    print_row(f"{turns(_PICTURES)} ticks with pictures", *pictures, verdict(film <= _TIMES_BARE_PICTURES * bare_film))
    previews = f"{preview:.2f} s", f"{allowed:.2f} s for a reload and its ticks at 20×", f"{preview / allowed:.2f}"
    print_row(f"A preview of {tape.ticks} ticks", *previews, verdict(preview <= allowed))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "project")
        shutil.copytree(sys.argv[1], copy, ignore=shutil.ignore_patterns(".*"))
        report(copy, Path(scratch), *sys.argv[2:4])


if __name__ == "__main__":
    main()
