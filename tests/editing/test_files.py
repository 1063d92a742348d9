"""Saving an edited tape, and making a new scenario from it."""

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.tape_editing import Bar, ending_at, moved, with_goal
from runbox_desktop.services.editing.open_tape import ChangedOutside, OpenTape
from runbox_desktop.services.editing.starting_here import start_here
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of
from tests.previews import arc

TEXT = "ticks = 100  # Größe\n[hold]\njump = [[10, 20]]\n"


@pytest.fixture
def path(project):
    arc.write_game(project)
    path = project / "tapes/arc/jump.toml"
    path.parent.mkdir(parents=True)
    path.write_text(TEXT, "utf-8")
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_keeps_its_encoding_and_line_ends_through_two_saves(path, encoding, line_end):
    text = TEXT.replace("\n", line_end)
    path.write_bytes(text.encode(encoding))
    file = OpenTape(path)
    file.change(moved(file.tape, Bar("jump", 10, 20), 3))
    file.save()
    assert path.read_bytes() == text.replace("10, 20", "13, 23").encode(encoding)
    file.undo()
    file.save()
    assert path.read_bytes() == text.encode(encoding)


def test_an_outside_edit_is_only_replaced_when_that_is_asked_for(path):
    file = OpenTape(path)
    file.change(ending_at(file.tape, 50))
    path.write_text("ticks = 7\n")
    with pytest.raises(ChangedOutside):
        file.save()
    assert (path.read_text(), file.is_changed) == ("ticks = 7\n", True)
    path.write_text("ticks = 8\n")
    with pytest.raises(ChangedOutside):
        file.save(over_theirs=True)
    assert path.read_text() == "ticks = 8\n"
    file.save(over_theirs=True)
    assert (Tape.read(path).ticks, file.is_changed) == (50, False)


@pytest.mark.parametrize(
    ("goal", "left"),
    [
        ('[goal]\nend = ["x > 1"]\nleeway = 3\n# The inputs.\n', "[goal]\n# The inputs.\n"),
        ('[goal]\nend = ["x > 1"]\n', ""),
        ('goal = { end = ["x > 1"] }\n# The inputs.\n', "# The inputs.\n"),
        ('goal.end = ["x > 1"]\ngoal.never = ["fell"]\n# The inputs.\n', "# The inputs.\n"),
    ],
)
def test_removing_the_goal_keeps_the_comment_above_the_next_table(path, goal, left):
    path.write_text(TEXT.replace("[hold]", f"{goal}[hold]"), "utf-8")
    file = OpenTape(path)
    file.change(with_goal(file.tape, None))
    file.save()
    assert path.read_text("utf-8") == TEXT.replace("[hold]", f"{left}[hold]")


def test_start_here_makes_the_tape_its_saves_and_its_entry_or_nothing(path, project):
    (path.parent / "jump.saves").mkdir()
    (path.parent / "jump.saves/slot").write_text("3")
    harness, file = harness_of(Project.at(project), ProjectFile(project), "arc"), OpenTape(path)
    (project / "runbox.toml").chmod(0o444)
    with pytest.raises(Refusal, match="read-only"):
        start_here(harness, file, 30, "late")
    assert sorted(each.name for each in path.parent.iterdir()) == ["jump.saves", "jump.toml"]
    (project / "runbox.toml").chmod(0o644)
    start_here(harness, file, 30, "late")
    assert Tape.read(path.with_stem("late")) == file.tape._replace(first_tick=30)
    assert (path.parent / "late.saves/slot").read_text() == "3"
    assert list(ProjectFile(project).game("arc").scenarios) == ["jump", "late"]
    with pytest.raises(Refusal, match="already"):
        start_here(harness, file, 40, "late")
