import json
import os
import shutil
import sys
import time

import pytest

from tests.kit import jump, write_run


@pytest.fixture(autouse=True)
def three_runs(project):
    for minute, name in enumerate(("stock", "poppy", "heavy")):
        write_run(project, f"g/gap/{name}", minute=minute, passed=name != "heavy")


def marks(runbox):
    return {each["label"]: (each["verdict"], each["note"]) for each in runbox("verdict", "list")["verdicts"]}


def test_only_what_a_person_liked_is_preferred(runbox):
    assert runbox("preferred") == {"runs": []}
    runbox("verdict", "set", "stock", "liked", "--note", "tight")
    runbox("verdict", "set", "poppy", "rejected")
    assert [run["label"] for run in runbox("preferred", "g")["runs"]] == ["stock"]
    assert runbox("preferred", "other") == {"runs": []}
    runbox("verdict", "set", "stock", "none")
    assert marks(runbox) == {"stock": (None, "tight"), "poppy": ("rejected", None)}


def test_a_choice_likes_its_winner_and_a_tie_nobody(runbox):
    runbox("verdict", "prefer", "stock", "poppy", "--tie")
    assert marks(runbox) == {}
    runbox("verdict", "prefer", "poppy", "stock", "--note", "higher")
    assert marks(runbox) == {"poppy": ("liked", "higher")}
    assert [(each["a"], each["winner"]) for each in runbox("verdict", "list")["choices"]] == [
        ("g/gap/poppy", "g/gap/poppy"),
        ("g/gap/stock", None),
    ]


def test_what_cannot_be_judged_is_refused(runbox, project):
    write_run(project, "g/wall/other")
    assert "failed" in runbox.refusal("verdict", "set", "heavy", "liked")
    assert "failed" in runbox.refusal("verdict", "prefer", "stock", "heavy")
    assert "different input" in runbox.refusal("verdict", "prefer", "stock", "other")
    assert "two different runs" in runbox.refusal("verdict", "prefer", "stock", "stock")
    assert runbox("verdict", "list") == {"verdicts": [], "choices": [], "tick_notes": [], "ballots": [], "tally": []}


def test_a_verdict_says_when_its_run_has_changed_or_is_gone(runbox, project, monkeypatch):
    runbox("verdict", "set", "stock", "rejected")
    write_run(project, "g/gap/stock", events=jump(5))
    assert runbox("verdict", "list")["verdicts"][0]["run"] == "changed"
    assert runbox("show", "stock")["warnings"][0]["code"] == "changed-since-verdict"
    shutil.rmtree(project / ".harness-out")
    monkeypatch.chdir(project)
    (verdict,) = json.loads(runbox.bare("verdict", "list", "--json")[1])["verdicts"]
    assert (verdict["run"], verdict["source"], verdict["measured"]) == ("gone", "command line", pytest.approx(138.67))
    runbox("verdict", "set", "g/gap/stock", "none")
    assert marks(runbox) == {}


def test_two_projects_with_the_same_keys_stay_apart(runbox, project, tmp_path):
    runbox("verdict", "set", "stock", "liked")
    runbox.project = shutil.copytree(project, tmp_path / "copy")
    assert marks(runbox) == {}
    runbox.project = project / ".harness-out"
    assert marks(runbox) == {"stock": ("liked", None)}


def test_each_entry_of_the_gallery_file_is_imported_once(runbox, project):
    path = project / ".harness-verdicts.json"
    path.write_text('{"g/gap/stock": "liked", "g/gap/heavy": "liked", "g/gap/gone": "liked"}')
    assert marks(runbox) == {"stock": ("liked", None), "g/gap/gone": ("liked", None)}
    runbox("verdict", "set", "stock", "none")
    runbox("verdict", "set", "poppy", "rejected")
    path.write_text(later := '{"g/gap/stock": "liked", "g/gap/poppy": "liked"}')
    assert marks(runbox) == {"poppy": ("rejected", None)}
    assert path.read_text() == later


def test_a_mind_that_changes_back_in_the_gallery_is_followed(runbox, project):
    for mark in ("liked", "rejected", "liked", "liked", "rejected"):
        (path := project / ".harness-verdicts.json").write_text(f'{{"g/gap/stock": "{mark}"}}')
        os.utime(path, (time.time() + 5,) * 2)
        assert marks(runbox) == {"stock": (mark, None)}
    assert runbox("verdict", "export", "-o", project / "all.json")["verdicts"] == 4


def test_an_old_gallery_file_does_not_take_back_a_later_mark(runbox, project):
    for mark in ("liked", "rejected", "liked"):
        (path := project / ".harness-verdicts.json").write_text(f'{{"g/gap/stock": "{mark}"}}')
        os.utime(path, (1e9, 1e9))
        listed = marks(runbox)
    assert listed == {"stock": ("rejected", None)}


def test_a_broken_gallery_file_is_a_problem_and_hides_no_run(runbox, project):
    (project / ".harness-verdicts.json").write_text("{oops")
    listed = runbox("list")
    assert (len(listed["runs"]), listed["problems"][0]["code"]) == (3, "verdicts-unreadable")


def test_a_run_that_changed_since_it_was_liked_is_not_preferred(runbox, project):
    runbox("verdict", "set", "stock", "liked")
    write_run(project, "g/gap/stock", passed=False)
    assert all(run["passed"] for run in runbox("preferred")["runs"])


def test_runs_can_be_read_while_the_store_is_damaged(runbox, home):
    runbox("verdict", "set", "stock", "liked")
    runbox("verdict", "set", "poppy", "rejected")
    (home / "data/verdicts.sqlite3").write_bytes(b"junk" * 999)
    assert runbox("compare", "stock", "poppy")["delta"]["frames"] == 0
    assert "damaged" in runbox.refusal("preferred")
    assert runbox.bare("verdict", "restore")[0] == 0
    assert len(marks(runbox)) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_run_whose_folder_is_not_utf8_can_be_judged(runbox, project):
    write_run(project, os.fsdecode(b"g/gap/caf\xe9"), label="odd")
    assert runbox("verdict", "set", "odd", "liked")["key"] == "g/gap/caf\\xe9"
