import json
import shutil

import pytest

from runbox_desktop.verdicts.rows import EXPORT_VERSION
from tests.kit import jump, write_run


@pytest.fixture(autouse=True)
def judged(project, runbox, clips):
    for minute, name in enumerate(("stock", "poppy", "floaty")):
        write_run(project, f"g/gap/{name}", clips("plain.mp4"), minute=minute, events=jump(100 + minute))
    runbox("verdict", "prefer", "poppy", "floaty", "--note", "höher")
    runbox("verdict", "set", "floaty", "rejected", "--note", "slow")
    runbox("verdict", "note", "poppy", "40", "the top")
    runbox("verdict", "pin", "stock")


def test_liked_and_pinned_runs_outlive_the_output_until_they_are_freed(runbox, project):
    shutil.rmtree(project / ".harness-out")
    assert [(run["label"], run["kept"], run["baseline"]) for run in runbox("list")["runs"]] == [
        ("poppy", True, False),
        ("stock", True, True),
    ]
    assert (runbox("show", "poppy")["pictures"], runbox("compare", "stock", "poppy")["delta"]["measured"]) == (112, 1)
    assert [run["label"] for run in runbox("preferred")["runs"]] == ["poppy"]
    before = runbox("kept", "list")["bytes"]
    assert before - runbox("kept", "free", "poppy")["bytes"] == runbox("kept", "list")["bytes"] > 0
    assert {each["label"]: each["run"] for each in runbox("verdict", "list")["verdicts"]} == {
        "poppy": "gone",
        "floaty": "gone",
    }


def test_a_liked_run_that_is_written_over_stays_liked_and_the_new_one_is_not(runbox, project):
    write_run(project, "g/gap/poppy", minute=9, events=jump(5))
    new, old = (run for run in runbox("list")["runs"] if run["label"] == "poppy")
    assert (new["key"], new["verdict"], new["warnings"][0]["code"]) == ("g/gap/poppy", None, "changed-since-verdict")
    assert (old["measured"], old["verdict"], runbox("preferred")["runs"]) == (101, "liked", [old])
    runbox("verdict", "set", new["key"], "liked")
    shutil.rmtree(project / ".harness-out")
    assert sorted(run["measured"] for run in runbox("preferred")["runs"]) == [5, 101]


def test_a_clip_that_was_half_written_when_it_was_liked_is_kept_again(runbox, project, clips):
    clip = write_run(project, "g/gap/late") / "clip.mp4"
    clip.write_bytes(clips("plain.mp4").read_bytes()[:999])
    runbox("verdict", "set", "late", "liked")
    clip.write_bytes(clips("plain.mp4").read_bytes())
    runbox("verdict", "set", "late", "liked")
    shutil.rmtree(project / ".harness-out")
    assert runbox("show", "late")["pictures"] == 112


def test_export_then_import_into_an_empty_store_gives_the_same(runbox, tmp_path, monkeypatch):
    file, before = tmp_path / "out.json", runbox("verdict", "list")
    runbox("verdict", "export", "-o", file)
    monkeypatch.setenv("RUNBOX_HOME", str(tmp_path / "other-home"))
    assert [runbox("verdict", "import", file)["added"] for _ in range(2)] == [4, 0]
    assert runbox("verdict", "list") == before
    assert all(before[key] for key in ("verdicts", "choices", "tick_notes"))


def test_an_import_merges_by_time(runbox, tmp_path):
    runbox("verdict", "export", "-o", file := tmp_path / "out.json")
    runbox("verdict", "set", "floaty", "liked")
    runbox("verdict", "import", file)
    assert runbox("show", "floaty")["verdict"] == "liked"


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda file: json.dumps(file)[:-30], "cut off"),
        (lambda file: file["verdicts"][1].update(at="9000-01-01T00:00:00Z") or file, "is dated 9000"),
        (lambda file: "[]", "not a file that"),
        (lambda file: file | {"version": EXPORT_VERSION + 1}, "Upgrade"),
        (lambda file: file | {"verdicts": None}, "verdicts:"),
        (lambda file: file["verdicts"][1].update(mark="loved") or file, "verdicts[1].mark"),
        (lambda file: file["verdicts"][1].update(ruling="confirmed") or file, 'verdicts[1] can\'t have "ruling"'),
        (lambda file: file["verdicts"][1].pop("kind") and file, 'verdicts[1] lacks "kind"'),
        (lambda file: file["verdicts"][1].update(runs=[]) or file, "about 0 runs"),
        (lambda file: file["verdicts"][1].pop("id") and file, 'lacks "id"'),
        (lambda file: file["verdicts"][1].update(id=file["verdicts"][0]["id"]) or file, "two different verdicts"),
    ],
)
def test_a_bad_import_changes_nothing(runbox, tmp_path, monkeypatch, spoil, words):
    runbox("verdict", "export", "-o", file := tmp_path / "out.json")
    spoiled = spoil(json.loads(file.read_text()))
    file.write_text(spoiled if isinstance(spoiled, str) else json.dumps(spoiled))
    monkeypatch.setenv("RUNBOX_HOME", str(tmp_path / "other-home"))
    assert words in runbox.refusal("verdict", "import", file)
    assert not any(runbox("verdict", "list").values())


def test_a_moved_project_is_relinked_with_its_kept_runs_and_settings(runbox, project, tmp_path):
    runbox("game", "g", "--tick-rate", "50")
    before = runbox("verdict", "list")
    runbox.project = project.rename(tmp_path / "moved")
    (tmp_path / "mistake").mkdir()
    assert runbox.bare("verdict", "relink", project, "--root", tmp_path / "mistake")[0] == 0
    assert str(project) in runbox.refusal("verdict", "relink", tmp_path / "wrong")
    runbox("verdict", "relink", project)
    assert (runbox("verdict", "list"), runbox("game", "g")["tick_rate"], len(runbox("kept", "list")["kept"])) == (
        before,
        50,
        2,
    )


def test_a_verdict_on_a_later_run_never_falls_on_the_kept_one(runbox, project):
    write_run(project, "g/gap/poppy", minute=9, events=jump(5))
    runbox("verdict", "set", "g/gap/poppy", "rejected", "--note", "worse")
    shutil.rmtree(project / ".harness-out")
    assert [(run["measured"], run["note"]) for run in runbox("preferred")["runs"]] == [(101, "höher")]
