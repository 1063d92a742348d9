import csv
import json
import re

import av
import numpy as np
import pytest
from PIL import Image

from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.export.page import export_html
from runbox_desktop.export.pictures import export_png, export_video
from runbox_desktop.export.sheet import export_csv, text_cell
from runbox_desktop.export.sides import Side
from runbox_desktop.media.playable import prepare
from tests import kit


@pytest.fixture
def pair(project, clips):
    kit.write_run(project, "game/gap/a", clips("plain.mp4"))
    kit.write_run(project, "game/gap/b", clips("stride3.mp4"), minute=1, capture_stride=3, events=kit.jump(150, end=58))


def numbers_on(board):
    return [kit.number_in(board[56:399, left : left + 640]) for left in (20, 680)]


@pytest.mark.slow
def test_a_video_has_the_right_pictures_on_every_tick_in_real_time(runbox, pair, tmp_path):
    runbox("export", "video", "a", "b", "-o", tmp_path / "out.mp4")
    with av.open(str(tmp_path / "out.mp4")) as video:
        assert video.streams.video[0].average_rate == 60
        seen = [numbers_on(each.to_ndarray(format="rgb24")) for each in video.decode(video=0)]
    assert seen == [[min(tick, 111), tick // 3] for tick in range(113)]


@pytest.mark.parametrize(("option", "tick"), [((), 53), (("--tick", 0), 0), (("--tick", 100), 100)])
def test_a_png_shows_the_tick_asked_for_or_the_first_divergence(runbox, pair, tmp_path, option, tick):
    assert runbox("export", "png", "a", "b", "-o", tmp_path / "out.png", *option)["tick"] == tick
    assert numbers_on(np.asarray(Image.open(tmp_path / "out.png"))) == [tick, tick // 3]


def test_what_cannot_be_exported_is_refused(runbox, pair, project, tmp_path):
    other, out = kit.write_run(project, "game/wall/c"), tmp_path / "out"
    assert "from 0 to 112" in runbox.refusal("export", "png", "a", "b", "-o", out, "--tick", 113)
    assert "different input" in runbox.refusal("export", "html", "a", "c", "-o", out)
    assert "can't be written" in runbox.refusal("export", "csv", "-o", out / "runs.csv")
    for command in (["csv"], ["html", "a", "b"], ["video", "a", "b"], ["png", "a", "b"]):
        for path in (other / "result.json", project / ".harness-out/game/gap/a/clip.mp4"):
            assert "read-only" in runbox.refusal("export", *command, "-o", path)


def test_a_page_keeps_labels_as_text_and_says_why_there_is_no_picture(runbox, project, tmp_path):
    label = "</title></script><img src=x> $data <!-- reel -->\n跳"
    kit.write_run(project, "game/gap/a", label=label)
    (kit.write_run(project, "game/gap/b") / "clip.mp4").write_bytes(b"broken")
    runbox("export", "png", "a", "b", "-o", tmp_path / "out.png")
    runbox("export", "html", "a", "b", "-o", tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text("utf-8")
    a, b = json.loads(re.search('id="data">(.*?)</script>', page)[1])["sides"]
    assert "<img" not in page
    assert (a["label"], a["fault"]) == (label, "This run has no clip.")
    assert "can't be played" in b["fault"]


def test_a_table_has_whole_numbers_and_no_formulas(runbox, project, tmp_path):
    kit.write_run(project, "game/gap/a", label="=1+1", measured=0.1 + 0.2, tuning={"gravity": -9.8, "mode": "@x"})
    kit.write_run(project, "game/gap/b", minute=1, measured=-1)
    runbox("verdict", "set", "b", "liked", "--note", '+good,\n"très"')
    runbox("export", "csv", "-o", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        b, a = csv.DictReader(file)
    assert (a["label"], a["measured"], a["delta_measured"]) == ("'=1+1", "0.30000000000000004", "")
    assert (a["tuning.gravity"], a["tuning.mode"], b["tuning.mode"]) == ("-9.8", "'@x", "")
    assert (b["delta_measured"], b["verdict"], b["note"]) == ("-1.3", "liked", '\'+good,\n"très"')
    assert [text_cell(each) for each in ("", "a=b", " =1", "\tx")] == ["", "a=b", "' =1", "'\tx"]


def test_a_table_names_its_numbers_after_the_columns_that_it_always_had(runbox, project, tmp_path):
    (project / "runbox.toml").write_text(
        'version = 1\n[games.game]\nlead = "height"\n[games.game.measures]\n'
        'height = { from = "jump", to = "land", track = "hero.y", take = "range" }\n'
    )
    kit.write_tracked(project, "game/gap/low", air=20)
    kit.write_tracked(project, "game/gap/high", air=40, minute=1)
    kit.write_run(project, "other/gap/plain", minute=2, events=kit.jump(100), measure={"axis": "frame"})
    runbox("export", "csv", "-o", tmp_path / "out.csv")
    titles, *rows = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (titles[9], titles[19:22]) == ("measured", ["warnings", "measures.height", "units.height"])
    assert [row[22:] for row in (titles, *rows)] == [
        ["measured_name", "leading_name", "leading", "leading_unit", "delta_leading"],
        ["jump to land, frame", "jump to land, frame", "31.0", "", ""],
        ["jump to land, x", "height", "20.0", "px", "10.0"],
        ["jump to land, x", "height", "10.0", "px", ""],
    ]


@pytest.mark.parametrize("kind", ["html", "video", "png", "csv"])
def test_cancelling_leaves_no_file(clips, tmp_path, kind):
    playable, run, out = prepare(str(clips("plain.mp4"))), kit.run_of(), tmp_path / "out"
    side = Side(run, Timebase.of(run, playable.clip.timing, GameSetting()), playable)

    def cancel(share):
        if share > 0.05:
            raise KeyboardInterrupt

    exports = {
        "html": lambda: export_html(side, side, Verdicts(), out, cancel),
        "video": lambda: export_video(side, side, out, cancel),
        "png": lambda: export_png(side, side, 0, out, cancel),
        "csv": lambda: export_csv(Catalog().changed({run.key: run}), Verdicts(), lambda _: {}, out, cancel),
    }
    with pytest.raises(KeyboardInterrupt):
        exports[kind]()
    assert not list(tmp_path.iterdir())


def test_a_page_leaves_out_a_tick_note_on_a_run_that_was_written_over(runbox, pair, project, tmp_path):
    def page():
        runbox("export", "html", "a", "b", "-o", tmp_path / "out.html")
        return (tmp_path / "out.html").read_text("utf-8")

    runbox("verdict", "note", "a", 53, "lands late")
    assert "lands late" in page()
    kit.write_run(project, "game/gap/a", events=kit.jump(99))
    assert "lands late" not in page()
