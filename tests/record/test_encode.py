import av
import numpy as np
import pytest
from PIL import Image

from tests import kit


def captured(project, numbers=range(12), name="shot{}.png", **fields):
    folder = kit.write_run(project, "game/gap/1", **{"frames": 12, "events": [], **fields})
    for number in numbers:
        Image.fromarray(kit.numbered(number)).save(folder / name.format(number))
    return folder


def decoded(folder):
    with av.open(str(folder / "clip.mp4")) as clip:
        return clip.streams.video[0].average_rate, [each.to_ndarray(format="rgb24") for each in clip.decode(video=0)]


@pytest.mark.parametrize(
    ("numbers", "name", "fields", "rate"),
    [
        (range(12), "shot{}.png", {}, 60),
        (range(1, 13), "v2 {:05}.PNG", {"tick_rate": 50}, 50),
        (range(4), "{}.png", {"capture_stride": 3}, 20),
        (range(0, 12, 3), "tick{}.png", {"capture_stride": 3}, 20),
    ],
)
def test_pictures_go_in_numeric_order_at_the_runs_rate(project, runbox, numbers, name, fields, rate):
    folder = captured(project, numbers, name, **fields)
    (folder / "cover.png").touch()

    assert runbox("encode", folder)["pictures"] == len(numbers)
    found, pictures = decoded(folder)
    assert (found, [kit.number_in(each) for each in pictures]) == (rate, list(numbers))
    assert runbox("show", "game/gap/1")["warnings"] == []
    assert len(list(folder.iterdir())) == len(numbers) + 3


def test_the_rate_comes_from_flags_then_the_games_setting(project, runbox):
    folder = captured(project, range(4))
    runbox("game", "game", "--tick-rate", 120)

    assert runbox.bare("encode", folder)[0] == 0
    assert decoded(folder)[0] == 40
    assert "--force" in runbox.refusal("encode", folder)
    (folder / "result.json").unlink()
    assert runbox("encode", folder, "--force", "--tick-rate", 50, "--stride", 2)["rate"] == 25


def test_a_flag_that_contradicts_the_result_is_refused(project, runbox):
    assert "tick_rate 50" in runbox.refusal("encode", captured(project, tick_rate=50), "--tick-rate", 60)


def test_too_few_pictures_are_warned_of(project, runbox):
    report = runbox("encode", captured(project, range(5), capture_stride=1))
    assert [each["code"] for each in report["warnings"]] == ["clip-out-of-sync"]


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda file: file.unlink(), "between shot4.png and shot6.png"),
        (lambda file: file.with_name("shot05.png").touch(), "shot05.png and shot5.png"),
        (lambda file: file.with_name("depth5.png").touch(), "depth5.png"),
        (lambda file: Image.new("RGB", (8, 8)).save(file), "shot5.png is 8×8"),
        (lambda file: file.write_bytes(file.read_bytes()[:90]), "shot5.png can't be read"),
        (lambda file: file.write_text("no"), "shot5.png can't be read"),
    ],
)
def test_a_bad_sequence_is_refused_by_name_and_the_old_clip_stays(project, runbox, damage, named):
    folder = captured(project)
    (folder / "clip.mp4").write_text("old")
    damage(folder / "shot5.png")

    assert named in runbox.refusal("encode", folder, "--force")
    assert (folder / "clip.mp4").read_text() == "old"
    assert not list(folder.glob(".*"))


def test_alpha_palette_and_16_bits_give_the_same_grey(project, runbox):
    folder, size = captured(project, ()), (33, 17)
    images = [
        Image.new("RGBA", size, (255, 255, 255, 128)),
        Image.new("LA", size, (255, 128)),
        Image.new("RGB", size, (128, 128, 128)).quantize(),
        Image.new("I;16", size, 0x8000),
    ]
    for index, image in enumerate(images):
        image.save(folder / f"{index}.png")

    runbox("encode", folder)
    assert np.allclose(decoded(folder)[1], 128, atol=4)
