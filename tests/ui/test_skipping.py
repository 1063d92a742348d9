import threading
import time

import pytest

from runbox_desktop.media.convert import Converter
from runbox_desktop.ui.bay.renderer import status_of
from tests import kit


@pytest.mark.slow
def test_slow_decoders_make_play_skip_whole_pairs_and_it_ends_on_the_last_picture(launch, project, clips, monkeypatch):
    playing, convert = threading.Event(), Converter.pixels_of_planes

    def slowly(*arguments):
        playing.wait(1)
        time.sleep(0.05)
        return convert(*arguments)

    monkeypatch.setattr(Converter, "pixels_of_planes", slowly)
    for minute, name in enumerate("ab"):
        kit.write_run(project, f"g/s/{name}", clips("plain.mp4"), minute=minute)
    app = launch()
    seen = app.watch()
    playing.set()
    app.player.play()
    app.until(lambda: not app.player.transport.playing and app.player.settled)
    assert all(numbers == [tick, tick] for tick, numbers in seen)
    ticks = [tick for tick, _ in seen]
    assert (ticks == sorted(ticks), ticks[-1]) == (True, 111)
    assert len(set(ticks)) < 100
    assert [status_of(shot) for shot in app.player.showing.shots] == ["", ""]
    app.press("Left")
    assert app.numbers() == [110, 110]
