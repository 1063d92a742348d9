import numpy as np
import pygame
import pytest
from PIL import Image

from runbox_desktop.media.sound import read_sound
from runbox_desktop.record import NOTHING, Recorder, RecordError
from tests import kit


def test_tracks_in_every_form_come_back(project, runbox):
    measures = {"up": {"from": "air:on", "to": "air:off", "track": "hero.y", "take": "max"}}
    with Recorder(
        "g", "s", tick_rate=60, root=project, units={"hero.y": "m"}, view={"y_up": True}, measures=measures
    ) as run:
        for tick in range(5):
            run.track("speed", np.float32(tick / 2))
            run.track({"input": {"jump": tick == 1}, "pose": 'a, "b"'}, box=pygame.Rect(0, 0, 5, 8))
            run.track(hero=pygame.Vector2(tick, tick * 0.1), air=0 < tick < 3, late=tick if tick > 3 else None)
            run.advance()
        run.metric("coins", 3)
    assert runbox("tracks", run.key, "--tick", 1)["values"] == {
        "speed": 0.5,
        "input.jump": True,
        "pose": 'a, "b"',
        "box.x": 2.5,
        "box.y": 4,
        "box.w": 5,
        "box.h": 8,
        "hero.x": 1,
        "hero.y": 0.1,
        "air": True,
        "late": None,
    }
    measured = runbox("show", run.key)["measures"]
    assert (measured["up"], measured["coins"]["value"]) == ({"value": 3 * 0.1, "unit": "m", "reason": None}, 3)


@pytest.mark.parametrize(
    "wrong",
    [
        lambda run: run.track("a", 2),
        lambda run: run.track("tick", 2),
        lambda run: run.track("b", float("nan")),
        lambda run: run.track("b", object()),
        lambda run: (run.advance(), run.track("a", "text")),
        lambda run: run.sound([1, 2]),
        lambda run: run.sound(np.zeros((4, 3))),
        lambda run: (run.sound(np.zeros(4)), run.sound(np.zeros(4), 22_050)),
    ],
)
def test_what_would_give_a_wrong_run_is_refused_at_the_call(project, wrong):
    with Recorder("g", "s", tick_rate=60, root=project) as run:
        run.track("a", 1)
        with pytest.raises(RecordError):
            wrong(run)


def test_sound_is_mixed_from_its_tick_and_begins_with_the_first_picture(project):
    with Recorder("g", "s", tick_rate=60, root=project) as run:
        for tick in range(8):
            if tick >= 2:
                run.picture(kit.numbered(tick))
            if tick in (4, 5):
                run.sound(np.full(1600, 1000, np.int16), 48_000)
            run.advance()
    samples = read_sound(str(run.folder / "clip.wav"), None)
    assert (
        samples.tolist() == np.repeat([[0] * 2, [0] * 2, [1000] * 2, [2000] * 2, [1000] * 2, [0] * 2], 800, 0).tolist()
    )


def test_encode_takes_in_a_lone_wav(project, runbox):
    folder = kit.write_run(project, "g/s/1", frames=40, events=[], tick_rate=60, capture_stride=2)
    for index in range(20):
        Image.fromarray(kit.numbered(index)).save(folder / f"f{index:08}.png")
    kit.write_wav(folder / "f.wav", kit.beep(25, 40))
    assert runbox("encode", folder)["warnings"] == []
    assert kit.loudest_ticks(folder / "clip.mp4") == [25, 25]


def test_sound_that_would_not_match_its_pictures_is_left_out(project, runbox, clips):
    kit.write_tracked(project, "g/s/1", clips("stride3-wrong-rate.mp4"), sound=kit.beep(5, 38), capture_stride=3)
    assert "sound-left-out" in [each["code"] for each in runbox("check")["findings"]]


def test_a_track_that_never_has_a_value_gets_an_empty_column(project, runbox):
    with Recorder("g", "s", tick_rate=60, root=project) as run:
        for tick in range(2):
            run.track(held=None, tick=None, target=(1, 2) if tick else None, hand=NOTHING if tick else "key")
            run.advance()
    assert (run.folder / "tracks.csv").read_text() == "tick,hand,target.x,target.y,held\n0,key,,,\n1,(nothing),1,2,\n"
    with Recorder("g", "s", tick_rate=60, root=project) as run:
        run.track(held=None)
        run.advance()
    assert (run.folder / "tracks.csv").read_text() == "tick,held\n0,\n"
    assert runbox("check")["findings"] == []
