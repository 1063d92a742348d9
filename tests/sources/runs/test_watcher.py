import errno
import random
import shutil
import threading
import time

import pytest
from watchdog.events import EventsLostEvent

from runbox_desktop.sources.following import Listener
from runbox_desktop.sources.runs import hints, watcher
from runbox_desktop.sources.runs.scanner import scan
from tests.kit import write_run


class Live:
    def __init__(self, output):
        self.output, self.catalog, self.notices = output, None, []
        self._news = threading.Condition()
        self.watcher = watcher.Watcher(lambda: output)

    def _take(self, catalog):
        with self._news:
            self.catalog = catalog
            self._news.notify_all()

    def _note(self, text):
        with self._news:
            self.notices.append(text)
            self._news.notify_all()

    def until(self, condition):
        with self._news:
            return self._news.wait_for(condition, 10)

    def catches_up(self):
        fresh = scan(self.output)
        self.until(lambda: self.catalog == fresh)
        assert self.catalog == fresh


@pytest.fixture
def live(project, monkeypatch):
    # Only events may keep the catalog right, unless a test says otherwise.
    monkeypatch.setattr(watcher, "AUDIT_SECONDS", 3600)
    each = Live(project / ".harness-out")
    yield each
    each.watcher.stop()


def meddle(dice, project):
    output = project / ".harness-out"
    parts = [dice.choice("ab"), dice.choice("st"), dice.choice("123")]
    key, folder = "/".join(parts), output.joinpath(*parts)
    match dice.choice(
        ["write"] * 4 + ["clip", "unclip", "break", "half", "misplace", "delete", "rename", "move in", "move out"]
    ):
        case "write":
            write_run(project, key, minute=dice.randrange(9), passed=dice.random() < 0.7)
        case "clip":
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "clip.mp4").write_bytes(dice.randbytes(dice.randrange(99)))
        case "unclip":
            (folder / dice.choice(["clip.mp4", "result.json"])).unlink(missing_ok=True)
        case "break":
            write_run(project, key, frames="many")
        case "half":
            if dice.random() < 0.3:
                (write_run(project, key) / "result.json").write_text('{"fra')
        case "misplace":
            write_run(project, "/".join(parts[:2]))
        case "delete":
            shutil.rmtree(output.joinpath(*parts[: dice.randrange(4)]), ignore_errors=True)
        case "rename":
            source = output.joinpath(*parts[: dice.randint(1, 3)])
            target = source.with_name(dice.choice("abst123"))
            if source.exists() and not target.exists():
                source.rename(target)
        case "move in":
            if not folder.exists():
                folder.parent.mkdir(parents=True, exist_ok=True)
                write_run(project / "staging", key).rename(folder)
        case "move out":
            if (source := output.joinpath(*parts[: dice.randrange(4)])).exists():
                source.rename(project / f"old-{dice.random()}")


# On Windows, a thread of watchdog's fails if the folder goes just as it is to be watched.
@pytest.mark.filterwarnings(r"ignore:(?s).*observers.winapi:pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("seed", [0, 1, 2, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (3, 4))])
def test_the_live_catalog_equals_a_fresh_scan(project, live, seed):
    dice = random.Random(seed)
    live.watcher.start(Listener(live._take, notice=live._note))
    for _ in range(14):
        for _ in range(dice.randint(1, 7)):
            meddle(dice, project)
        live.catches_up()
    assert not live.notices


def test_output_that_is_made_late_or_made_again_is_followed(project, live):
    live.output.rmdir()
    live.watcher.start(Listener(live._take, notice=live._note))
    for attempt in range(4):
        write_run(project, f"g/gap/{attempt}")
        live.catches_up()
        (write_run(project, "g/gap/later") / "clip.mp4").write_bytes(b"x")
        live.catches_up()
        shutil.rmtree(live.output)


def test_an_exhausted_watch_limit_falls_back_to_polling_and_says_so(project, live, monkeypatch):
    def exhausted(self):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(hints.Observer, "start", exhausted)
    live.watcher.start(Listener(live._take, notice=live._note))
    assert live.until(lambda: live.notices)
    write_run(project, "g/gap/1")
    live.catches_up()
    assert "watch limit reached" in live.notices[0]


def test_a_drive_without_events_is_found_out_and_polled(project, live, monkeypatch):
    monkeypatch.setattr(watcher, "AUDIT_SECONDS", 0.3)
    monkeypatch.setattr(hints._Hints, "on_any_event", lambda self, event: None)
    live.watcher.start(Listener(live._take, notice=live._note))
    # The first few may be found by the scans that come with setting the watch up.
    for attempt in range(4):
        write_run(project, f"g/gap/{attempt}")
        live.catches_up()
    assert live.until(lambda: live.notices)
    assert "polled" in live.notices[0]


def test_events_that_the_system_drops_are_made_up_for(project, live, monkeypatch):
    live.watcher.start(Listener(live._take, notice=live._note))
    write_run(project, "g/gap/1")
    live.catches_up()
    while not (live.watcher._observer and live.watcher._observer.is_alive()):
        time.sleep(0.01)
    hear = hints._Hints.on_any_event
    monkeypatch.setattr(hints._Hints, "on_any_event", lambda self, e: e.event_type == "events_lost" and hear(self, e))
    time.sleep(0.5)
    write_run(project, "g/gap/unheard")
    (emitter,) = live.watcher._observer.emitters
    emitter.queue_event(EventsLostEvent(emitter.watch.path, is_directory=True))
    live.catches_up()
