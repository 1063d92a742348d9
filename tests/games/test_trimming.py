"""The run of a harness that does not know a tape's `from`."""

import json
import sys

import av

from runbox_desktop.services.recording.finishing import read_run
from runbox_desktop.tracks.reader import read_tracks
from tests import kit

HARNESS = """
import json, os, shutil
from pathlib import Path
folder = Path(os.environ["RUNBOX_RUN_DIR"])
shutil.copy("clip.mp4", folder)
rows = [f"{tick},{tick * 2},{'idle' if tick == 3 else ''},{str(tick > 50).lower()}" for tick in range(112)]
(folder / "tracks.csv").write_text("\\n".join(["tick,x,state,late", *rows]) + "\\n")
events = [{"frame": 5, "name": "menu"}, {"frame": 45, "name": "jump", "x": 3, "kind": "high"}]
result = {"Frames": 112, "passed": True, "Events": events, "capture_stride": 2, "tick_rate": 60}
(folder / "result.json").write_text(json.dumps(result | json.loads(Path("more.json").read_text())))
"""


def recorded(runbox, project, more, first=41, code=0):
    kit.write_clip(project / "clip.mp4", range(56), rate=30)
    (project / "harness.py").write_text(HARNESS)
    (project / "more.json").write_text(json.dumps(more))
    (project / "runbox.toml").write_text(f"[games.hop]\nrecord = {json.dumps([sys.executable, 'harness.py'])}\n")
    (project / "tapes/hop").mkdir(parents=True)
    (project / "tapes/hop/go.toml").write_text(f"ticks = 200\nfrom = {first}\n")
    report = runbox("record", "hop", code=code)
    return report if code else read_run(project / ".harness-out" / report["runs"][0]["key"])


def test_events_tracks_and_pictures_all_begin_at_from(runbox, project):
    run = recorded(runbox, project, {})
    assert (run.frames, run.capture_start, run.warnings) == (71, 1, ())
    assert [(each.tick, each.name, each.x, dict(each.fields)) for each in run.events] == [
        (4, "jump", 3, {"kind": "high"})
    ]
    tracks = read_tracks(run.tracks.path).by_name
    assert [tracks[name].at(0) for name in ("x", "state", "late")] == [82, "idle", False]
    assert (tracks["x"].at(70), tracks["late"].at(10)) == (222, True)
    with av.open(run.clip.path) as clip:
        shown = [kit.number_in(each.to_ndarray(format="rgb24")) for each in clip.decode(video=0)]
    assert shown == list(range(21, 56))


def test_a_harness_that_knows_from_is_left_alone(runbox, project):
    assert recorded(runbox, project, {"from": 41}).frames == 112


def test_a_run_that_ends_before_from_fails_with_the_reason(runbox, project):
    assert "before the tape's from" in recorded(runbox, project, {}, 150, code=1)["failures"][0]["message"]
