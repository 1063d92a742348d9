"""The gate passes only what it has compared, and says what it has not."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.takes import Take
from runbox_desktop.media.playable import prepare
from runbox_desktop.media.stills import Stills
from runbox_desktop.record import NOTHING, Recorder
from runbox_desktop.services.gate.gate import Gate
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.recording.batch import RecordedBatch
from runbox_desktop.sources.runs.approved import read_approved
from tests import kit

RELEASED = Path(__file__).parents[1] / "released"
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0a' * 32}\nsize 77\n"
GAME = '[games.hop]\nrecord = ["hop"]\nscenarios = ["gap"]\n'


@pytest.fixture
def approved(runbox, project):
    """The approved folder. The run `now` is newer than the approved run, and the same."""
    kit.write_tracked(project, "hop/gap/then")
    runbox("approve", "then")
    kit.write_tracked(project, "hop/gap/now", minute=1)
    return project / "approved-runs/hop/gap"


def gate(runbox, state):
    (result,) = runbox("gate", "--no-record", code=0 if state == "same" else 1)["results"]
    assert result["state"] == state, result["reason"] or result["changes"]
    return result


def forget_digests(approved):
    fields = json.loads((approved / "approved.json").read_text())
    del fields["digests"]
    (approved / "approved.json").write_text(json.dumps(fields))


def test_a_check_that_is_not_ok_fails_though_the_run_says_that_it_passed(approved, runbox, project):
    kit.write_tracked(project, "hop/gap/now", minute=1, checks=[{"name": "alive", "ok": False}])
    assert gate(runbox, "failed")["reason"] == "It did not pass the check “alive”."
    assert "can't be approved" in runbox.refusal("approve", "now")


def test_approved_tracks_that_are_cut_short_never_pass(approved, runbox):
    lines = (approved / "tracks.csv").read_text().splitlines(keepends=True)
    (approved / "tracks.csv").write_text("".join(lines[:57]))
    assert "tracks.csv is not as it was approved" in gate(runbox, "failed")["reason"]
    forget_digests(approved)
    assert gate(runbox, "changed")["first_divergence"] == 56
    (approved / "tracks.csv").write_text("")
    assert "tracks.csv" in gate(runbox, "failed")["reason"]


def test_an_edited_approved_result_fails(approved, runbox):
    (approved / "result.json").write_text((approved / "result.json").read_text().replace("112", "113"))
    assert "result.json is not as it was approved" in gate(runbox, "failed")["reason"]


@pytest.mark.parametrize("line_end", [b"\r\n", b"\n"])
def test_digests_survive_a_change_of_line_ends(approved, runbox, line_end):
    for path in approved.iterdir():
        path.write_bytes(b"".join(line + line_end for line in path.read_bytes().splitlines()))
    gate(runbox, "same")


def test_an_approval_without_digests_passes(approved, runbox):
    forget_digests(approved)
    gate(runbox, "same")


@pytest.mark.parametrize("lost", ["*.json", "*", "approved.json", "result.json"])
def test_an_approved_folder_that_lost_its_files_fails(approved, runbox, lost):
    for path in approved.glob(lost):
        path.unlink()
    assert ".json" in gate(runbox, "failed")["reason"]


@pytest.mark.parametrize("name", ["tracks.csv", "result.json", "approved.json"])
def test_a_git_lfs_pointer_fails_and_is_named(approved, runbox, name):
    forget_digests(approved)
    (approved / name).write_text(POINTER)
    assert f"{name} is a Git LFS pointer" in gate(runbox, "failed")["reason"]


def test_a_pointer_for_the_clip_is_only_remarked_on(approved, runbox):
    (approved / "clip.mp4").write_text(POINTER)
    assert "clip.mp4 is a Git LFS pointer" in runbox("gate", "--no-record")["remarks"][0]


def test_new_tracks_that_cannot_be_read_fail(approved, runbox, project):
    (project / ".harness-out/hop/gap/now/tracks.csv").write_text("tick,hero.x\n0,1\n0,2\n")
    assert "can't be read" in gate(runbox, "failed")["reason"]


def test_the_approved_run_is_not_held_to_itself_or_to_an_older_one(approved, runbox, project):
    kit.remove(project / ".harness-out/hop/gap/now")
    assert "is the approved run itself" in gate(runbox, "failed")["reason"]
    kit.write_tracked(project, "hop/gap/then", run_at="2026-01-01T00:00:00Z")
    assert "older than the approved run" in gate(runbox, "failed")["reason"]


def test_a_harness_that_writes_the_same_bytes_again_passes(runbox, project):
    result = kit.write_run(project, "hop/gap/only", run_at=None) / "result.json"
    runbox("approve", "only")
    gate(runbox, "failed")
    os.utime(result, (result.stat().st_mtime + 30,) * 2)
    gate(runbox, "same")


def test_a_recording_that_did_not_finish_fails(approved, runbox, project):
    (crashed := project / ".harness-out/hop/gap/crashed").mkdir()
    assert "did not finish" in gate(runbox, "failed")["reason"]
    os.utime(crashed, (1e9, 1e9))
    gate(runbox, "same")


def test_an_experiment_is_not_taken_for_the_game(approved, runbox, project):
    (project / "runbox.toml").write_text(GAME + "tuning = { gravity = 600 }")
    kit.write_tracked(project, "hop/gap/now", minute=1, tuning={"gravity": 1200})
    assert "experiment: it does not have the game's present gravity" in gate(runbox, "failed")["reason"]


def test_a_run_of_an_earlier_tape_fails(approved, runbox, project):
    (project / "runbox.toml").write_text(GAME)
    (project / "tapes/hop").mkdir(parents=True)
    shutil.copy(RELEASED / "2/project/tapes/hop/jump.toml", project / "tapes/hop/gap.toml")
    kit.write_tracked(project, "hop/gap/now", minute=1, tape="another")
    assert "tape was changed" in gate(runbox, "failed")["reason"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_run_of_another_commit_fails(approved, runbox, project):
    def git(*arguments):
        options = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", *options, *arguments], cwd=project, text=True, timeout=30).strip()

    git("init", "-q")
    git("commit", "-q", "--allow-empty", "-m", "One")
    kit.write_tracked(project, "hop/gap/now", minute=1, source={"commit": (first := git("rev-parse", "HEAD"))})
    assert gate(runbox, "same")["not_compared"] == []
    git("commit", "-q", "--allow-empty", "-m", "Two")
    result = gate(runbox, "failed")
    assert (f"is of commit {first[:8]}" in result["reason"], result["approved"]) == (True, "hop/gap/then")


def record_held(project, value_at):
    with Recorder("hop", "gap", tick_rate=60, root=project) as run:
        for tick in range(60):
            run.track(x=tick, held=value_at(tick))
            run.advance()
    return run.key


@pytest.mark.parametrize(
    ("then", "now", "change"),
    [
        (lambda _: None, lambda tick: "key" if tick >= 40 else None, ("track held", None, "key")),
        (lambda _: None, lambda tick: (1, 2) if tick >= 40 else None, ("track held.x", None, 1)),
        (lambda _: "key", lambda tick: "key" if tick < 40 else None, ("track held", "key", None)),
        (lambda _: "key", lambda tick: None if 40 <= tick < 50 else "key", ("track held", "key", None)),
        (lambda tick: "key" if tick < 40 else None, lambda _: "key", ("track held", None, "key")),
        (lambda _: "key", lambda tick: "key" if tick < 40 else NOTHING, ("track held", "key", "(nothing)")),
        (lambda _: NOTHING, lambda tick: "key" if tick >= 40 else NOTHING, ("track held", "(nothing)", "key")),
    ],
)
def test_a_state_that_gains_or_loses_its_value_is_a_change(runbox, project, then, now, change):
    runbox("approve", record_held(project, then))
    record_held(project, now)
    assert [tuple(each.values()) for each in gate(runbox, "changed")["changes"]] == [(*change, 0, 40)]


def test_it_says_in_every_form_what_it_does_not_compare(approved, runbox, project, tmp_path):
    toml = GAME.replace('"gap"', '"gap", "ledge"') + "measures.fall = { from = 'slip', to = 'land' }\n"
    (project / "runbox.toml").write_text(toml + "tuning = { gravity = 1200 }")
    folder = kit.write_tracked(project, "hop/gap/now", minute=1, metrics={"coins": 3}, score=7, sound=kit.beep(3))
    header, *rows = (folder / "tracks.csv").read_text().splitlines()
    (folder / "tracks.csv").write_text("\n".join([f"{header},hp", *(f"{row},3" for row in rows), ""]))
    phrases = [
        "the game's own values of gravity: the harness is given them, and states none of its own",
        "tracks that the approved run lacks: hp",
        "measures that the approved run lacks: coins",
        "measures that have no value in either run: fall",
        "these fields of result.json, which differ: score",
        "pictures and sound",
        "any change to the game's code since this run was recorded",
    ]
    answer = runbox("gate", "--no-record")
    assert answer["results"][0]["not_compared"] == phrases
    assert answer["remarks"] == ["Not compared, for lack of an approved run: hop/ledge."]
    printed = runbox.text("gate", "--no-record", "--junit", tmp_path / "j.xml", "--report", tmp_path)
    for text in (printed, ElementTree.parse(tmp_path / "j.xml").find(".//system-out").text):
        assert all(f"Not compared: {each}." in text for each in phrases)
    assert "pictures and sound" in (tmp_path / "summary.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("tolerance.position = '0,5'", 'games.hop.tolerance.position is "0,5"'),
        ("tolerance.hero.x = -1", "tolerance.hero.x is -1"),
        ("tolerance.ticks = true", "tolerance.ticks is true"),
        ("tolerance.ticks = nan", "tolerance.ticks is NaN"),
        ("tolerance = 0.5", "tolerance is 0.5"),
        ("tolerance = { hero.x = 1, 'hero.x' = 2 }", '"hero.x" twice'),
        # A longer key is refused by the newer versions of tomllib itself.
        pytest.param("tolerance." + "a." * 990 + "b = 1", "over 32 parts", id="992 parts"),
    ],
)
def test_a_mistyped_tolerance_is_named(project, line, fault):
    (project / "runbox.toml").write_text(GAME + line)
    (found,) = ProjectFile(project).faults
    assert fault in found


def test_an_approved_clip_is_small_and_keeps_each_picture_and_sound_on_its_tick(runbox, project, tmp_path):
    grain = np.random.default_rng(1)

    def draw(index):
        return kit.numbered(index) // 8 * 7 + grain.integers(0, 12, (90, 168, 1), np.uint8)

    clip = kit.write_clip(tmp_path / "clip.mp4", draw=draw, options={"crf": "16", "preset": "ultrafast"})
    original = kit.write_tracked(project, "hop/gap/then", clip, sound=kit.beep(25))
    folder = Path(runbox("approve", "then")["path"])
    names = ["approved.json", "clip.mp4", "clip.ogg", "result.json", "tracks.csv"]
    assert sorted(os.listdir(folder)) == names
    assert (folder / "clip.mp4").stat().st_size < clip.stat().st_size / 4
    assert (folder / "clip.ogg").stat().st_size < (original / "clip.wav").stat().st_size / 4
    assert kit.loudest_ticks(folder / "clip.ogg") == [25, 25]
    stills = Stills(prepare(str(folder / "clip.mp4")))
    try:
        assert [kit.number_in(stills.at(index)) for index in range(112)] == list(range(112))
    finally:
        stills.close()


@pytest.mark.parametrize("name", ["dropped.mp4", "rotated.mp4", None])
def test_a_clip_that_a_copy_could_not_stand_in_for_is_approved_as_it_is(runbox, project, clips, name):
    folder = kit.write_run(project, "hop/gap/then")
    data = clips(name).read_bytes() if name else b"not a video"
    (folder / "clip.mp4").write_bytes(data)
    assert Path(runbox("approve", "then")["path"], "clip.mp4").read_bytes() == data


def notes(*warnings, causes=(), version=1):
    listed = [{"code": code, "message": f"It is {code}."} for code in warnings]
    return {"version": version, "warnings": listed, "causes": list(causes)}


@pytest.mark.parametrize(
    ("written", "codes"),
    [
        (notes("no-effect", "from-the-future", "game-error"), ["no-effect", "game-error"]),
        (notes("player-lost", "input-not-taped"), ["player-lost", "input-not-taped"]),
        (notes("needs-display", "tapes-differ"), ["needs-display", "tapes-differ"]),
        (notes("no-effect", version=2), []),
        ({"version": 1, "warnings": [3, {"code": []}, {"code": "no-effect"}], "causes": "x"}, []),
        ("mine", []),
    ],
)
def test_a_recordings_notes_are_among_its_warnings(runbox, project, written, codes):
    kit.write_run(project, "hop/gap/a", runbox_notes=written)
    findings = runbox("check")["findings"]
    assert [(each["code"], each["message"]) for each in findings] == [(code, f"It is {code}.") for code in codes]
    assert all(each["fix"] for each in findings)


def test_a_change_since_an_earlier_release_gives_its_causes(approved, runbox, project):
    written = notes(causes=["The clock now counts ticks."])
    kit.write_tracked(project, "hop/gap/now", minute=1, runbox_notes=written)
    assert gate(runbox, "same")["reason"] is None
    kit.write_tracked(project, "hop/gap/now", minute=1, air=20, runbox_notes=written)
    release, cause, fix = gate(runbox, "changed")["reason"].splitlines()
    assert ("earlier release" in release, cause) == (True, "The clock now counts ticks.")
    assert "approve it anew: `runbox approve hop/gap/now`" in fix
    runbox("approve", "now")
    kit.write_tracked(project, "hop/gap/later", minute=2, runbox_notes=written)
    assert gate(runbox, "changed")["reason"] is None


def test_a_changed_run_that_needed_a_display_fails(approved, runbox, project):
    kit.write_tracked(project, "hop/gap/now", minute=1, runbox_notes=notes("needs-display"))
    gate(runbox, "same")
    kit.write_tracked(project, "hop/gap/now", minute=1, air=20, runbox_notes=notes("needs-display"))
    assert gate(runbox, "failed")["reason"].startswith("It is needs-display.")


def test_a_game_that_plays_otherwise_without_pictures_is_not_called_unstable(approved, project):
    (project / "runbox.toml").write_text(GAME)

    def record(_, take: Take):
        written = notes() if take.pictures else notes("needs-display")
        run = kit.write_tracked(project, "hop/gap/new", air=20 if take.pictures else 9, runbox_notes=written)
        copy = shutil.copytree(run, run.with_name(f"take-{len(os.listdir(run.parent))}"))
        return RecordedBatch([ProjectSnapshot.of(Project.at(project)).catalog.find(f"hop/gap/{copy.name}")], [], [])

    (result,) = Gate(ProjectSnapshot.of(Project.at(project)), record, lambda: None).check(None)
    assert result.state == "changed"


def test_the_released_approval_with_digests_and_notes_is_read():
    approved = read_approved(RELEASED / "3/project/approved-runs/hop/jump")
    assert sorted(approved.approval.digests) == ["result.json", "tracks.csv"]
    assert [each.code for each in approved.run.warnings] == ["no-effect"]


def test_a_value_that_the_tuning_file_lacks_is_said_not_to_be_compared(approved, runbox, project):
    (project / "runbox.toml").write_text(GAME + 'tuning_file = "t.json"\ntuning = { gravity = 1200, speed = 5 }')
    (project / "t.json").write_text('{"speed": 5, "player": {"gravity": 300}}')
    assert "own values of gravity:" in gate(runbox, "same")["not_compared"][0]


def test_a_value_in_the_code_that_is_not_the_approved_one_is_named(runbox, project):
    (project / "runbox.toml").write_text(GAME + "tuning = { gravity = 900 }")
    values = {"tuning": {"gravity": 900}, "own_tuning": {"gravity": 1200}}
    kit.write_tracked(project, "hop/gap/then", **values)
    runbox("approve", "then")
    kit.write_tracked(project, "hop/gap/now", minute=1, **values)
    assert gate(runbox, "same")["not_compared"][0].endswith("gravity is 1200 for 900")


@pytest.mark.parametrize(("before", "state"), [([], "changed"), (["game-error"], "same"), (None, "same")])
def test_an_error_that_the_approved_run_did_not_have_is_a_change(runbox, project, before, state):
    def notes(codes):
        return {"runbox_notes": {"version": 1, "warnings": [{"code": each, "message": "It threw."} for each in codes]}}

    kit.write_tracked(project, "hop/gap/then", **({} if before is None else notes(before)))
    runbox("approve", "then")
    kit.write_tracked(project, "hop/gap/now", minute=1, **notes(["game-error"]))
    gate(runbox, state)
