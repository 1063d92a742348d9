import csv
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from runbox_desktop.core.tracks.track_format import NamedMeasure
from runbox_desktop.games.config.project_file import set_measure
from tests import kit

MEASURES = """# Ours.
version = 1

[games.game.measures]
latency = { from = "input.jump:on", to = "on_floor:off", take = "ticks" }  # felt at once
height = { from = "jump", to = "land", track = "hero.y", take = "range" }
"""


@pytest.fixture(autouse=True)
def pair(project, clips):
    (project / "runbox.toml").write_text(MEASURES)
    kit.write_tracked(project, "game/gap/low", clips("plain.mp4"), 20, kit.beep(30), tuning={"gravity": 900})
    kit.write_tracked(project, "game/gap/high", clips("plain.mp4"), 40, kit.beep(50), minute=1, tuning={"gravity": 500})


def test_show_and_tracks(runbox):
    shown = runbox("show", "low")
    assert shown["tracks"][2] == {"name": "hero.vy", "kind": "number", "unit": "px/s"}
    assert shown["measures"] == {
        "latency": {"value": 1, "unit": "ticks", "reason": None},
        "height": {"value": 10, "unit": "px", "reason": None},
    }
    assert shown["unknown"]["view"] == {"camera": "camera"}
    found = runbox("tracks", "low", "--tick", 23)
    assert [found["values"][name] for name in ("hero.y", "on_floor", "pose")] == [69, False, "fly"]
    assert runbox("tracks", "low", "--tick", 112)["values"]["hero.y"] is None
    assert "no tick 500" in runbox.refusal("tracks", "low", "--tick", 500)


def test_compare(runbox):
    found = runbox("compare", "low", "high")
    assert found["delta"]["measures"] == {"latency": 0, "height": 10}
    assert found["first_track_divergence"] == {"tick": 32, "tracks": ["hero.vy"]}
    assert any(each["a"] == 42 and each["ticks"] == 20 for each in found["matches"])


def test_measures_that_differ_are_not_subtracted_and_the_projects_file_wins(runbox, project):
    for name, take in (("a", "min"), ("b", "max")):
        own = {each: {"from": "jump", "to": "land", "track": "hero.y", "take": take} for each in ("top", "height")}
        kit.write_tracked(
            project, f"game/gap/{name}", measures=own, metrics={"coins": len(take + name * (name == "b"))}
        )
    found = runbox("compare", "a", "b")
    assert found["delta"]["measures"] == {"top": None, "height": 0, "latency": 0, "coins": 1}
    assert [each["code"] for each in found["cautions"]] == ["measures-differ"]


def test_a_users_own_fields_of_those_names_spoil_nothing(runbox, project):
    own = {"view": "top-down", "units": 12, "measures": [1], "metrics": {"fps": "high"}, "source": "ci"}
    kit.write_run(project, "game/gap/own", **own)
    shown = runbox("show", "own")
    assert (shown["unknown"], shown["warnings"], shown["measured"]) == (own, [], pytest.approx(138.67))


@pytest.mark.parametrize(
    ("text", "labels"),
    [("height>15", ["high"]), ("height = 10", ["low"]), ("gravity<900", ["high"]), ("latency=1 low", ["low"])],
)
def test_the_filter(runbox, text, labels):
    assert [run["label"] for run in runbox("list", "--filter", text)["runs"]] == labels


def test_bad_tracks_and_a_bad_measure_hide_nothing_else(runbox, project):
    (project / ".harness-out/game/gap/low/tracks.csv").write_text("tick,a\n0,1\n0,2\n")
    (project / "runbox.toml").write_text(MEASURES + 'odd = { from = "jump" }\n')
    shown = runbox("show", "low")
    assert (shown["measured"], shown["measures"]["height"]["reason"]) == (40, "its tracks can't be read")
    codes = {each["code"] for each in runbox("check", code=1)["findings"]}
    assert {"tracks-unreadable", "project-file-invalid"} <= codes
    assert runbox("show", "high")["measures"]["height"]["value"] == 20


@pytest.mark.slow
def test_a_liked_run_keeps_its_tracks_and_sound(runbox, project, tmp_path):
    runbox("verdict", "set", "low", "liked")
    shutil.rmtree(project / ".harness-out/game/gap/low")
    assert runbox("show", "low")["measures"]["height"]["value"] == 10
    runbox("export", "video", "low", "high", "-o", tmp_path / "pair.mp4")
    assert kit.loudest_ticks(tmp_path / "pair.mp4") == [30, 50]


def test_the_table_has_measures_with_units(runbox, tmp_path):
    runbox("export", "csv", "-o", tmp_path / "runs.csv")
    with open(tmp_path / "runs.csv", encoding="utf-8-sig") as file:
        assert [(row["measures.height"], row["units.height"]) for row in csv.DictReader(file)] == [
            ("20.0", "px"),
            ("10.0", "px"),
        ]


def test_an_exported_picture_has_the_point_where_the_view_puts_it(runbox, tmp_path):
    runbox("export", "png", "low", "high", "--tick", 60, "-o", tmp_path / "pair.png")
    pixels, scale = np.asarray(Image.open(tmp_path / "pair.png")).astype(int), 640 / 168
    assert np.abs(pixels[round(56 + 70 * scale), round(20 + 84 * scale)] - (0x4C, 0xB2, 0xFF)).max() < 12


def test_saving_a_measure_keeps_what_people_wrote(project):
    set_measure(project, "game", "air time", NamedMeasure.model_validate({"from": "jump", "to": "land"}))
    assert (project / "runbox.toml").read_text() == MEASURES + '"air time" = {from = "jump", to = "land"}\n'


def test_listing_reads_no_tracks(project):
    script = "import sys; from runbox_desktop.__main__ import main; main(sys.argv[1:]); print('numpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, "list", "--root", project], capture_output=True, check=True)
    assert done.stdout.split()[-1] == b"False"
