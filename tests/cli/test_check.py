import numpy as np
import pytest

from tests.kit import jump, write_clip, write_run


def runner(position):
    def draw(index):
        pixels = np.full((90, 168, 3), 60, np.uint8)
        pixels[40:50, position(index) : position(index) + 8] = 230
        return pixels

    return draw


def codes(runbox, *options, code):
    findings = runbox("check", *options, code=code)["findings"]
    assert all(each["message"] and each["fix"] for each in findings)
    return {(each["key"].rpartition("/")[2], each["level"], each["code"]) for each in findings}


def test_errors_give_exit_1(runbox, project, clips):
    write_run(project, "g/s/good", clips("plain.mp4"))
    assert codes(runbox, "--strict", code=0) == set()
    write_run(project, "g/s/result", frames=None)
    (write_run(project, "g/s/clip") / "clip.mp4").write_bytes(b"")
    write_run(project, "g/s/short", clips("plain.mp4"), frames=150, capture_stride=1)
    write_run(project, "g/level")
    assert codes(runbox, code=1) == {
        ("result", "error", "field-missing"),
        ("clip", "error", "clip-unreadable"),
        ("short", "error", "clip-out-of-sync"),
        ("level", "error", "missing-run-level"),
    }
    assert "3 runs: 4 errors, 0 warnings." in runbox.text("check", code=1)


def test_warnings_give_exit_1_only_when_strict(runbox, project, clips):
    write_run(project, "g/s/a", clips("stride3.mp4"))
    assert codes(runbox, code=0) == codes(runbox, "--strict", code=1) == {("a", "warning", "stride-inferred")}


@pytest.mark.parametrize(
    ("position", "fault"),
    [
        pytest.param(lambda index: int(index * 73 / 180) * 3, "repeated-pictures", id="late capture"),
        pytest.param(lambda index: index // 2 * 2, "repeated-pictures", id="every picture twice"),
        pytest.param(lambda index: index * 5 // 6, "repeated-pictures", id="25 padded to 30"),
        pytest.param(lambda index: index * 14 // 15, "repeated-pictures", id="a rare but steady repeat"),
        pytest.param(lambda index: 20, "frozen-picture", id="never moves"),
        pytest.param(lambda index: min(index, 30), "frozen-picture", id="freezes in the jump"),
        pytest.param(lambda index: index, None, id="steady"),
        pytest.param(lambda index: index - min(max(index - 30, 0), 6), None, id="a pause on a hit"),
        pytest.param(lambda index: min(max(index, 8), 53), None, id="rest around the events"),
        pytest.param(lambda index: index if index < 54 else 54 + index // 6 % 2, None, id="idle animation"),
    ],
)
def test_repeated_and_frozen_pictures(runbox, project, position, fault):
    write_run(project, "g/s/a", write_clip(project / "a.mp4", draw=runner(position)))
    assert codes(runbox, code=0) == ({("a", "warning", fault)} if fault else set())


def test_a_game_that_moves_less_than_a_pixel_a_tick_repeats_by_itself(runbox, project):
    write_run(project, "g/s/a", write_clip(project / "a.mp4", draw=runner(lambda at: at // 2)), events=jump(15.5))
    assert codes(runbox, code=0) == set()


def test_the_same_tuning_and_seed_must_give_the_same_events(runbox, project):
    runs = [
        ({"g": 1}, 7, 100),
        ({"g": 1.0}, 7, 100),
        ({"g": 1}, 8, 101),
        ({"g": 2}, 7, 102),
        ({}, 7, 103),
        ({}, 7, 104),
        ({"g": 1}, 7, 105),
    ]
    for minute, (tuning, seed, reach) in enumerate(runs):
        write_run(project, f"g/s/{minute}", minute=minute, tuning=tuning, seed=seed, events=jump(reach))
    assert codes(runbox, code=0) == {("6", "warning", "not-deterministic")}
