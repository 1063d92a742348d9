"""Picture files as engines name and fill them."""

import os

import av
import numpy as np
import pytest
from PIL import Image

from runbox_desktop.media import pixels
from tests.kit import number_in, numbered, write_run


def encoded(runbox, project, names, alpha=None):
    folder = write_run(project, "g/s/a", frames=len(names), events=[])
    for index, name in enumerate(names):
        image = Image.fromarray(numbered(index))
        if alpha:
            image.putalpha(alpha(index))
        image.save(folder / name)
    with av.open(runbox("encode", folder)["clip"]) as container:
        return [picture.to_ndarray(format="rgb24") for picture in container.decode(video=0)]


@pytest.mark.parametrize(
    ("pattern", "first"),
    [
        *((pattern, first) for pattern in ("frame_{}.png", "{}.png", "f-{:04}.png") for first in (-12, -5, -11)),
        ("frame{}.png", -5),
        *((pattern, -12) for pattern in ("take.{:05}.png", "t={}.png", "shot({}).png")),
        *((f"{name}-{{:03}}.png", 1) for name in ("frame", "shot(1)", "[demo]", "cafe\u0301", "shot ")),
        ("frame_-{:03}.png", 0),
        ("{}.jpg", 0),
        ("shot{}.JPEG", 7),
    ],
)
def test_pictures_go_in_the_order_of_their_numbers_sign_included(runbox, project, pattern, first):
    pictures = encoded(runbox, project, [pattern.format(first + at) for at in range(12)])
    assert [number_in(each) for each in pictures] == list(range(12))


@pytest.mark.parametrize(("saved", "codes"), [((3, 2, 1), ["pictures-backwards"]), ((1, 2, 3), [])])
def test_a_dash_that_may_be_a_sign_is_warned_of_if_the_files_were_saved_backwards(runbox, project, saved, codes):
    folder = write_run(project, "g/s/a", frames=3, events=[])
    for second, number in enumerate(saved):
        Image.fromarray(numbered(number)).save(folder / f"take-{number}.png")
        os.utime(folder / f"take-{number}.png", (1e9 + second, 1e9 + second))
    assert [each["code"] for each in runbox("encode", folder)["warnings"]] == codes


def test_an_alpha_of_0_everywhere_is_no_alpha(runbox, project):
    pictures = encoded(runbox, project, ["0.png", "1.png"], lambda _: 0)
    assert np.mean([each[45:] for each in pictures]) == pytest.approx(128, abs=3)


def test_a_picture_that_fades_in_from_nothing_begins_black(runbox, project):
    pictures = encoded(runbox, project, ["0.png", "1.png"], lambda index: 255 * index)
    assert [each[45:].mean() for each in pictures] == pytest.approx([0, 128], abs=3)


def test_a_picture_past_the_size_limit_is_refused(runbox, project, monkeypatch):
    monkeypatch.setattr(pixels, "MOST_PIXELS", 100)
    Image.new("RGB", (11, 10)).save((folder := write_run(project, "g/s/a")) / "0.png")
    assert "11 × 10, over the limit" in runbox.refusal("encode", folder)
