"""The picture on screen is the one for the tick, in both slots, always."""

import random
from contextlib import closing

import av
import numpy as np
import pytest

from runbox_desktop.media import playable
from runbox_desktop.media.stills import Stills
from runbox_desktop.ui.bay.renderer import status_of
from runbox_desktop.ui.playback import decoder
from tests import kit
from tests.kit import number_in, write_clip, write_run

EXPECTED = {
    "stride3.mp4": lambda tick: min(tick // 3, 37),
    "stride3-wrong-rate.mp4": lambda tick: min(tick // 3, 37),
    "variable-rate.mp4": lambda tick: tick // 3 * 3 if tick < 60 else min(tick, 111),
    "dropped.mp4": lambda tick: 29 if tick in (30, 31) else min(tick, 111),
    "one-picture.mp4": lambda tick: 0,
    "one-keyframe.mp4": lambda tick: min(tick, 599),
    "long.mp4": lambda tick: min(tick, 199),
}
FIELDS = {"one-keyframe.mp4": {"frames": 600}, "long.mp4": {"frames": 200}, "one-picture.mp4": {"capture_stride": 1}}


def plain(tick):
    return min(tick, 111)


def pair(project, clips, name):
    write_run(project, "g/s/a", clips("plain.mp4"))
    return write_run(project, "g/s/b", clips(name), minute=1, **FIELDS.get(name, {}))


def test_a_slot_says_when_its_picture_is_not_of_the_tick(launch, project, clips):
    write_run(project, "g/s/a", clips("stride3.mp4"), capture_stride=3)
    write_run(project, "g/s/b", clips("long.mp4"), minute=1, frames=200)
    app = launch(tick=53)
    assert [status_of(shot) for shot in app.player.showing.shots] == ["picture of tick 51", ""]
    app.go(150)
    assert (app.numbers(), status_of(app.player.showing.shots[0])) == ([37, 150], "ended at 112, picture of tick 111")


@pytest.mark.parametrize("name", ["plain.mp4", "index-first.mp4"])
def test_a_half_written_clip_is_a_message_and_plays_once_it_is_whole(launch, project, clips, name):
    clip, whole = pair(project, clips, name) / "clip.mp4", clips(name).read_bytes()
    clip.write_bytes(whole[: len(whole) * 3 // 4])
    app = launch(tick=40)
    assert "cut off" in app.player.showing.shots[1].fault
    app.press("Right", "3")
    assert (app.numbers()[0], app.session.verdicts.mark_of("g/s/b")) == (41, "liked")
    clip.write_bytes(whole)
    app.until(lambda: app.numbers() == [41, 41])


def test_a_clip_that_qt_gets_wrong_is_played_from_a_transcoded_copy(launch, project, clips, monkeypatch):
    convert = decoder.Decoder._convert
    monkeypatch.setattr(
        decoder.Decoder, "_convert", lambda self, *rest: convert(self, *rest) if self._playable.transcoded else None
    )
    pair(project, clips, "late-start.mp4")
    app = launch(tick=70)
    assert app.numbers() == [70, 70]
    app.until(lambda: all(each.playable and each.playable.transcoded for each in app.player.clips))


def test_an_overwritten_clip_is_shown_anew_and_a_deleted_one_plays_on(launch, project, clips):
    folder = pair(project, clips, "plain.mp4")
    app = launch(tick=10)
    write_clip(project / "new.mp4", draw=lambda stamp: np.full((90, 168, 3), 255, np.uint8)).replace(
        folder / "clip.mp4"
    )
    app.until(lambda: app.frames()[1].mean() > 200)
    kit.remove(project / ".harness-out")
    app.until(lambda: not app.session.catalog.runs)
    app.go(99)
    assert (app.numbers()[0], app.canvas.renderer.captions[0].alarm) == (99, "deleted")


def test_a_run_without_a_clip_draws_its_events_as_they_happen(launch, project, clips):
    write_run(project, "g/s/a", clips("plain.mp4"))
    write_run(project, "g/s/b", minute=1)
    app = launch()
    app.press("M")
    drawn = []
    for tick in (0, 5, 22, 53):
        app.go(tick)
        drawn.append(app.frames()[1].tobytes())
    assert drawn[0] == drawn[1]
    assert len(set(drawn)) == 3


@pytest.mark.parametrize("checked_at_once", [0, 1 << 40])
def test_damage_that_the_player_would_hide_is_a_message(launch, project, clips, monkeypatch, checked_at_once):
    monkeypatch.setattr(playable, "_CHECKED_AT_ONCE", checked_at_once)
    clip = pair(project, clips, "plain.mp4") / "clip.mp4"
    with av.open(str(clip)) as container:
        packet = max((each for each in container.demux(video=0) if not each.is_keyframe), key=lambda each: each.size)
    with clip.open("r+b") as file:
        file.seek(packet.pos + packet.size // 3)
        file.write(b"\xff" * (packet.size // 2))
    app = launch()
    app.until(lambda: "damaged" in (app.player.showing.shots[1].fault or ""))


def test_a_jump_to_any_picture_finds_it_and_those_before_it(clips):
    for name in ("open-groups.mp4", "trimmed.mp4", "odd-size-444.mp4", "vp9.webm", "hevc.mp4"):
        with closing(Stills(playable.prepare(str(clips(name))))) as stills:
            for index in random.Random(name).sample(range(112), 112):
                found = [(at, number_in(pixels)) for at, pixels in stills.back_from(index, 3, (168, 90))]
                assert found[0][0] == index == number_in(next(stills.back_from(index, 0, (168, 90), alone=True))[1])
                assert all(at == shown for at, shown in found)
