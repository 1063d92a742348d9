"""Clips as recorders really write them give each picture upright, in its own shape and colours."""

import io
import shutil
from contextlib import closing

import av
import numpy as np
import pytest
from PIL import Image

from runbox_desktop.media import pixels
from runbox_desktop.media.changes import changes_in_copy
from runbox_desktop.media.container import BrokenClip
from runbox_desktop.media.playable import prepare
from runbox_desktop.media.stills import Stills, cover
from tests.kit import number_in, numbered, write_clip, write_run


def picture(path, index, **how):
    with closing(Stills(prepare(str(path), **how))) as stills:
        return stills.at(index)


def remux(target, *sources, stamp=lambda at, pts: pts, before=lambda output: None):
    """The packets of these clips, one clip after another."""
    with av.open(str(target), "w") as output:
        before(output)
        stream, at = None, 0
        for source in sources:
            with av.open(str(source)) as container:
                stream = stream or output.add_stream_from_template(container.streams.video[0])
                for packet in (each for each in container.demux(video=0) if each.size):
                    packet.pts = packet.dts = stamp(at, packet.pts)
                    packet.stream, at = stream, at + 1
                    output.mux(packet)
    return target


def codes(report):
    return [each["code"] for each in report]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("flips", [(True, False), (False, True)])
def test_a_mirrored_clip_is_mirrored_back(tmp_path, rotation, flips):
    path = write_clip(tmp_path / "a.mp4", range(8), rotation=rotation, flips=flips)
    expected = np.flip(np.rot90(numbered(5), rotation // 90), 1 if flips[0] else 0)
    assert np.abs(picture(path, 5).astype(int) - expected).mean() < 3


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt"),
    [("a.webm", "libvpx-vp9", "yuva420p"), ("a.webm", "libvpx", "yuva420p"), ("a.mov", "qtrle", "argb")],
)
@pytest.mark.parametrize(("top", "shown"), [(255, 0), (0, 128)])
def test_alpha_counts_unless_it_is_0_everywhere(tmp_path, name, codec, pix_fmt, top, shown):
    def draw(index):
        alpha = np.zeros((90, 168, 1), np.uint8)
        alpha[:45] = top
        return np.concatenate([numbered(index), alpha], axis=2)

    options = {"auto-alt-ref": "0"} if "vpx" in codec else {}
    path = write_clip(tmp_path / name, range(8), draw=draw, codec=codec, pix_fmt=pix_fmt, options=options)
    seen = picture(path, 5)
    assert (number_in(seen), seen[70:].mean()) == (5, pytest.approx(shown, abs=4))


@pytest.mark.parametrize("transcode", [False, True])
def test_a_picture_of_another_shape_keeps_it(tmp_path, transcode):
    parts = [
        write_clip(tmp_path / f"{at}.webm", range(at, at + 8), size=size, codec="libvpx-vp9")
        for at, size in ((0, (168, 90)), (8, (84, 90)))
    ]
    seen = picture(remux(tmp_path / "both.webm", *parts), 13, transcode=transcode)
    assert (number_in(seen[:, 42:126]), seen[:, :40].max(), seen[:, 128:].max()) == (5, 0, 0)


def test_a_picture_with_the_timestamp_of_the_next_is_shown(tmp_path, clips):
    path = remux(tmp_path / "a.webm", clips("vp8.webm"), stamp=lambda at, _: round((at + (at == 50)) * 1000 / 60))
    assert [number_in(picture(path, index)) for index in (49, 50, 51, 100)] == [49, 50, 51, 100]


def test_a_cover_in_the_tags_is_not_the_video(tmp_path):
    Image.new("RGB", (32, 32)).save(jpeg := io.BytesIO(), "JPEG")
    data = write_clip(tmp_path / "a.mp4", range(20)).read_bytes()

    def box(kind, content):
        return (len(content) + 8).to_bytes(4) + kind + content

    covers = box(b"ilst", box(b"covr", box(b"data", (13).to_bytes(4) + bytes(4) + jpeg.getvalue())))
    tags = box(b"udta", box(b"meta", bytes(4) + box(b"hdlr", bytes(8) + b"mdirappl" + bytes(9)) + covers))
    at = data.rindex(b"moov") - 4
    (path := tmp_path / "b.mp4").write_bytes(data[:at] + box(b"moov", tags + data[at + 8 :]))
    with av.open(str(path)) as container:
        assert container.streams.video[0].codec_context.name == "mjpeg"
    assert number_in(picture(path, 12)) == number_in(cover(str(path), 0.6, (168, 90), lambda: None)) == 12


def test_any_picture_of_a_clip_that_refreshes_by_columns_can_be_had(clips):
    assert [number_in(picture(clips("intra-refresh.mp4"), index)) for index in (31, 65, 111)] == [31, 65, 111]
    assert not prepare(str(clips("open-groups.mp4"))).transcoded


def test_a_clip_past_the_size_limit_is_refused(clips, monkeypatch):
    monkeypatch.setattr(pixels, "MOST_PIXELS", 168 * 90 - 1)
    with pytest.raises(BrokenClip, match="168 × 90, over the limit"):
        prepare(str(clips("plain.mp4")))


def test_a_copy_that_was_deleted_is_made_again(clips, home):
    playable = prepare(str(clips("plain.mp4")))
    shutil.rmtree(home / "cache")
    assert len(changes_in_copy(playable, lambda: None)) == 112


def test_a_playlist_is_never_followed(tmp_path, clips):
    shutil.copy(clips("h264.ts"), tmp_path / "part.ts")
    for text in ("#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\npart.ts\n", "ffconcat version 1.0\nfile part.ts\n"):
        (tmp_path / "clip.mp4").write_text(text)
        with pytest.raises(BrokenClip, match="not a video"):
            prepare(str(tmp_path / "clip.mp4"))


def test_the_only_video_is_the_clip_and_several_are_named(runbox, project, clips):
    folder = write_run(project, "g/s/a")
    shutil.copy(clips("mjpeg.avi"), folder / "Movie.AVI")
    (folder / "._Movie.AVI").touch()
    assert runbox("show", "a")["pictures"] == 112
    shutil.copy(clips("h264.mkv"), folder / "capture.mkv")
    shown = runbox("show", "a")
    assert (shown["has_clip"], "Movie.AVI, capture.mkv" in shown["warnings"][0]["message"]) == (False, True)
    shutil.copy(clips("plain.mp4"), folder / "clip.mp4")
    assert runbox("show", "a")["warnings"] == []


@pytest.mark.parametrize("curve", [16, 18])
def test_hdr_is_named(runbox, project, curve):
    write_run(
        project,
        "g/s/a",
        write_clip(project / "a.mp4", range(9), pix_fmt="yuv420p10le", curve=curve),
        frames=9,
        events=[],
    )
    assert codes(runbox("check", "--strict", code=1)["findings"]) == ["hdr-clip"]


@pytest.mark.parametrize(("how", "found"), [({}, ["colours-guessed"]), ({"color": ("ITU709", 1, False)}, [])])
def test_untagged_hd_is_a_guess_that_fails_no_check(runbox, project, how, found):
    write_run(project, "g/s/a", write_clip(project / "a.mp4", range(3), size=(1280, 720), **how), frames=3, events=[])
    assert codes(runbox("check", "--strict")["findings"]) == codes(runbox("show", "a")["warnings"]) == found
