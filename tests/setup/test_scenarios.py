import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.services.setup.scenarios import copy_scenario, delete_scenario, rename_scenario
from tests.repository import files_of, write_game


@pytest.fixture
def game(runbox, project):
    """Gives the harness of a game whose scenario has saves, an approval and a liked run."""
    write_game(project)
    (project / "tapes/hop/gap.saves").mkdir()
    (project / "tapes/hop/gap.saves/slot").write_text("level 3")
    key = runbox("record", "hop")["runs"][0]["key"]
    runbox("approve", key)
    runbox("verdict", "set", key, "liked")
    return lambda: harness_of(Project.at(project), ProjectFile(project), "hop")


def test_a_scenario_is_renamed_copied_and_deleted_and_its_verdicts_stay(runbox, project, game):
    verdicts = runbox("verdict", "list")
    rename_scenario(game(), "gap", "Gap")
    rename_scenario(game(), "Gap", "wide gap")
    assert [(each["scenario"], each["state"]) for each in runbox("gate")["results"]] == [("wide gap", "same")]
    copy_scenario(game(), "wide gap", "pit")
    assert 'scenarios = ["wide gap", "pit"]  # the usual' in (project / "runbox.toml").read_text()
    aside = delete_scenario(game(), "wide gap")
    tape = (aside / "wide gap.toml").read_bytes()
    assert files_of(project / "tapes/hop") == {"pit.toml": tape, "pit.saves/slot": b"level 3"}
    assert {"wide gap.saves/slot", "approved-runs/wide gap/approved.json"} < files_of(aside).keys()
    assert (game().scenarios(), list((project / "approved-runs/hop").iterdir())) == (["pit"], [])
    assert runbox("verdict", "list") == verdicts


def test_a_change_that_is_refused_changes_nothing(project, game):
    (project / "tapes/hop/pit.toml").write_text("ticks = 5")
    before = files_of(project)
    for name, words in (("PIT", "already"), ("gap", "already"), ("../out", "can't name"), ("", "can't name")):
        for change in (rename_scenario, copy_scenario):
            with pytest.raises(Refusal, match=words):
                change(game(), "gap", name)
    (project / "runbox.toml").chmod(0o444)
    for change in (rename_scenario, copy_scenario, lambda harness, old, _: delete_scenario(harness, old)):
        with pytest.raises(Refusal, match="read-only"):
            change(game(), "gap", "new")
    assert files_of(project) == before
