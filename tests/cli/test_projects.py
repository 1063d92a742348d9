"""Where a project's run output is, and runs that go from it."""

import json

import pytest

from runbox_desktop.cli import ask
from runbox_desktop.services.projects.project import Project
from tests.kit import remove, result, write_run


def write_result(folder):
    folder.mkdir(parents=True)
    (folder / "result.json").write_text(json.dumps(result()))


@pytest.mark.parametrize("fixture", ["tests/data", "tests/data/one"])
def test_a_result_file_in_a_games_source_does_not_make_that_its_output(tmp_path, fixture):
    write_result(tmp_path / fixture)
    (tmp_path / "runbox.toml").write_text('[games.hop]\nrecord = ["hop"]\n')
    project = Project.at(tmp_path)
    assert project.output == project.folder / ".harness-out"


def test_bare_output_stays_the_output_when_a_measure_is_saved_in_it(tmp_path):
    write_result(tmp_path / "hop/gap/1")
    project = Project.at(tmp_path)
    assert project.output == project.folder
    (tmp_path / "runbox.toml").write_text('[games.hop.measures]\nair = { from = "jump", to = "land" }\n')
    assert project.output == project.folder


def test_waiting_for_an_answer_ends_when_a_run_is_deleted(runbox, project, monkeypatch):
    write_run(project, "game/gap/1")
    folder = write_run(project, "game/gap/2", minute=1)
    question = runbox("ask", "game/gap/1", "game/gap/2", "--queue")["question_id"]

    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            if self.now == 0:
                remove(folder)
            self.now += seconds

    monkeypatch.setattr(ask, "time", clock := Clock())
    found = runbox("answer", question, "--wait", 60, code=1)
    assert (found["state"], "gone" in found["reason"]) == ("waiting", True)
    assert clock.now < 5
