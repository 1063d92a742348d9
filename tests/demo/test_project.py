import json
import shutil
from datetime import UTC, datetime

import av
import numpy as np
import pytest

from runbox_desktop.demo import platformer, platformer_art, project


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Each run's result with its folder, oldest first."""
    folder = tmp_path_factory.mktemp("démo project")
    project.build(folder)
    files = folder.glob(".harness-out/*/*/*/result.json")
    results = [json.loads(file.read_text("utf-8")) | {"folder": file.parent} for file in files]
    return sorted(results, key=lambda run: run["run_at"])


def first(run, name):
    return next(event for event in run["events"] if event["name"] == name)


def picture(run, index):
    with av.open(str(run["folder"] / "clip.mp4")) as clip:
        return next(frame for at, frame in enumerate(clip.decode(video=0)) if at == index).to_ndarray(format="rgb24")


@pytest.mark.slow
def test_the_platformer_plays_its_tape_and_is_held_to_its_goal(runs, runbox, tmp_path):
    sample = tmp_path / "sample"
    shutil.copytree(runs[0]["folder"].parents[3], sample, ignore=shutil.ignore_patterns(".harness-out"))

    def recorded():
        _, out, _ = runbox.bare("record", "dusk-hop", "pit-jump", "--json", "--root", sample)
        (run,) = json.loads(out)["runs"]
        return json.loads((sample / ".harness-out" / run["key"] / "result.json").read_text("utf-8"))

    stock = recorded()
    assert stock["checks"][-1] == {"name": "goal", "ok": True, "detail": None}
    assert stock["events"] == runs[-2]["events"]
    tape = sample / "tapes/dusk-hop/pit-jump.toml"
    tape.write_text(tape.read_text().replace("[54, 112]", "[20, 30]"))
    assert "“state = dead” happened" in recorded()["checks"][-1]["detail"]
    shutil.rmtree(sample / "tapes")
    assert recorded()["events"] == stock["events"]


def test_every_run_is_consistent(runs):
    assert len({run["run_at"] for run in runs}) == len(runs)
    for run in runs:
        frames = [event["frame"] for event in run["events"]]
        assert datetime.fromisoformat(run["run_at"]) < datetime.now(UTC)
        assert frames == sorted(frames)
        assert frames[-1] < run["frames"]
        assert sum(run["counts"].values()) == len(frames)
        assert run["passed"] == all(check["ok"] for check in run["checks"])
        assert {file.name for file in run["folder"].iterdir()} - {"clip.mp4"} == {
            "result.json",
            "tracks.csv",
            "clip.wav",
        }


def test_picture_counts_and_rates_fit_the_stride(runs):
    clips = [run for run in runs if (run["folder"] / "clip.mp4").exists()]

    assert len(clips) == len(runs) - 1
    assert {run["capture_stride"] for run in clips} == {1, 3}
    for run in clips:
        with av.open(str(run["folder"] / "clip.mp4")) as clip:
            stream = clip.streams.video[0]
            assert stream.frames * run["capture_stride"] == run["frames"]
            assert stream.average_rate * run["capture_stride"] == run["tick_rate"]


def test_the_newest_two_runs_differ_in_one_value_and_visibly(runs):
    a, b = runs[-2:]

    assert a["folder"].parent == b["folder"].parent
    assert [(run["passed"], run["capture_stride"]) for run in (a, b)] == [(True, 1)] * 2
    assert sum(a["tuning"][name] != b["tuning"][name] for name in a["tuning"]) == 1
    assert abs(first(a, "apex")["y"] - first(b, "apex")["y"]) > 40


def test_only_the_run_that_dies_fails(runs):
    assert [run["counts"].get("death") for run in runs if not run["passed"]] == [1]


def test_the_catapult_pairs_its_own_events(runs):
    run = runs[0]
    measure = run["measure"]
    starts, ends = (
        sorted(event[measure["by"]] for event in run["events"] if event["name"] == measure[end])
        for end in ("from", "to")
    )

    assert starts == ends == [1, 2, 3]


def test_the_hero_is_drawn_where_the_event_says(runs):
    apex = first(runs[-1], "apex")
    x, y = round(apex["x"]), round(apex["y"])
    red, green, blue = np.median(picture(runs[-1], apex["frame"])[y - 26 : y - 16, x - 8 : x - 2], axis=(0, 1))

    assert red > green > 170 > blue


@pytest.mark.parametrize("stride", [1, 3])
def test_a_picture_shows_its_own_tick(runs, stride):
    run = [run for run in runs if run["capture_stride"] == stride][-1]
    played = platformer.play(platformer.PlatformerTuning(**run["tuning"]))
    shown = picture(run, 63 // stride).astype(int)

    def wrong_pixels(tick):
        return (np.abs(shown - platformer_art.picture(played, tick)) > 60).sum()

    assert min(range(60, 67), key=wrong_pixels) == 63
