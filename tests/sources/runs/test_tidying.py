import shutil
from pathlib import Path

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.projects.tidying import delete_runs, rename_run
from runbox_desktop.sources.runs.approved import read_approved, write_approved
from runbox_desktop.sources.runs.folder import look
from runbox_desktop.sources.runs.given_name import NAME_FILE
from runbox_desktop.sources.runs.kept import KeptStore
from tests import kit

KEY = "g/gap/one"


def now(project):
    return ProjectSnapshot.of(Project.at(project))


def rename(project, name):
    snapshot = now(project)
    rename_run(snapshot.project, snapshot.catalog.runs[KEY], name)


def delete(project, *keys):
    snapshot = now(project)
    delete_runs(snapshot.project, [snapshot.catalog.runs[key] for key in keys], snapshot.verdicts)


def files_in(folder):
    return {each: each.read_bytes() for each in folder.rglob("*") if each.is_file()}


@pytest.fixture
def folder(project):
    kit.write_run(project, "g/gap/two")
    kit.write_run(project, KEY)
    return project / ".harness-out" / KEY


def test_a_released_name_is_read():
    _, run = look(str(Path(__file__).parents[2] / "released/3/named-run"), KEY)
    assert (run.label, run.recorded_label, run.warnings) == ("floaty, as on the moon", "gravity 900", ())


def test_a_renamed_run_keeps_its_result_its_verdict_and_its_copy(project, folder, runbox):
    runbox("verdict", "set", KEY, "liked")
    result = (folder / "result.json").read_bytes()
    rename(project, "  <b>moon</b>\n jump ")
    snapshot = now(project)
    run = snapshot.catalog.find("<b>moon</b> jump")
    assert (snapshot.verdicts.mark_of(run.key), snapshot.verdicts.warnings_for(run)) == ("liked", ())
    assert (folder / "result.json").read_bytes() == result
    assert snapshot.kept.copy_of(run).run.label == run.label
    rename(project, "")
    snapshot = now(project)
    assert [snapshot.catalog.runs[KEY].label, snapshot.kept.copies[0].run.label] == ["one", "one"]


def test_a_run_that_is_written_over_does_not_inherit_the_name(project, folder):
    rename(project, "moon")
    stale = now(project)
    kit.write_run(project, KEY, minute=5)
    assert now(project).catalog.runs[KEY].label == "one"
    with pytest.raises(Refusal, match="written over"):
        delete_runs(stale.project, [stale.catalog.runs["g/gap/two"], stale.catalog.runs[KEY]], stale.verdicts)
    assert len(now(project).catalog.runs) == 2


def test_a_run_that_is_written_while_liked_ones_are_copied_is_not_deleted(project, folder, runbox, monkeypatch):
    runbox("verdict", "set", "g/gap/two", "liked")
    shutil.rmtree(KeptStore(Project.at(project).id).folder)
    monkeypatch.setattr(KeptStore, "keep", lambda *_: kit.write_run(project, KEY, minute=5))
    with pytest.raises(Refusal, match=r"Deleted only 1 of 2 runs.*written over"):
        delete(project, "g/gap/two", KEY)
    assert [each.name for each in folder.parent.iterdir()] == ["one"]


@pytest.mark.parametrize("text", ["", "[]", '{"version": 2}', '{"version": 1, "name": 4, "digest": ""}'])
def test_a_name_that_cannot_be_read_is_a_warning_and_hides_no_run(project, folder, text):
    (folder / NAME_FILE).write_text(text)
    run = now(project).catalog.runs[KEY]
    assert (run.label, [each.code for each in run.warnings]) == ("one", ["name-unreadable"])


def test_deleting_keeps_the_verdict_the_approval_and_all_outside_the_folder(project, folder, runbox):
    runbox("verdict", "set", KEY, "liked")
    rename(project, "moon")
    # As when the copy is still on its way.
    shutil.rmtree(KeptStore(Project.at(project).id).folder)
    approved = write_approved(project, now(project).catalog.runs[KEY], None, ())
    (project / "art").mkdir()
    (project / "art" / "hero.png").write_text("mine")
    before = {path: data for path, data in files_in(project).items() if not path.is_relative_to(folder)}
    kit.link(folder / "art", project / "art")
    delete(project, KEY)
    assert files_in(project) == before
    assert [each.name for each in folder.parent.iterdir()] == ["two"]
    snapshot = now(project)
    run = snapshot.catalog.runs[KEY]
    assert (run.kept, run.label, snapshot.verdicts.mark_of(KEY)) == (True, "moon", "liked")
    with pytest.raises(Refusal, match="kept copy"):
        delete(project, KEY)
    with pytest.raises(Refusal, match="approved run"):
        delete_runs(snapshot.project, [read_approved(approved).run], snapshot.verdicts)


def test_a_run_that_a_link_leads_to_is_left_alone(project, folder):
    approved = write_approved(project, now(project).catalog.runs[KEY], None, ())
    shutil.copytree(folder, project / "elsewhere" / "run")
    before = files_in(approved) | files_in(project / "elsewhere")
    kit.link(folder.with_name("linked"), approved)
    kit.link(folder.parent.with_name("far"), project / "elsewhere")
    for key, why in (("g/gap/linked", "approved run"), ("g/far/run", "a link")):
        with pytest.raises(Refusal, match=why):
            delete(project, key)
    assert files_in(approved) | files_in(project / "elsewhere") == before
