import json
import re
import shlex
from pathlib import Path

from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.verdicts.inbox import Inbox
from runbox_desktop.services.verdicts.judging import Occasion
from runbox_desktop.system.folders import resource


def test_init_writes_skills_for_the_agents_that_show_and_keeps_an_edited_one(runbox, project, tmp_path, monkeypatch):
    (project / "CLAUDE.md").touch()
    done, skill = runbox("init"), project / ".claude/skills/runbox-desktop/SKILL.md"
    assert str(skill) in done["written"]
    assert any("runbox mcp" in each for each in done["todo"])
    assert re.match(r"---\nname: runbox-desktop\ndescription: .+\n---\n", skill.read_text("utf-8"))
    skill.write_text("mine")
    assert runbox("init")["written"] == []
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    written = runbox("init", "--global", "--agent", "copilot", "--agent", "opencode")["written"]
    assert written == [
        str(tmp_path / each / "skills/runbox-desktop/SKILL.md") for each in (".copilot", ".config/opencode")
    ]
    assert skill.read_text() == "mine"


def test_the_skills_commands_lead_from_an_empty_project_to_an_applied_tuning(runbox, project, monkeypatch):
    monkeypatch.chdir(project)
    words = {"ENGINE": "python", "GAME": "project", "SCENARIO": "jump", "NAME=VALUE": "gravity=900"}
    recorded, replies = iter(("BEFORE", "AGAIN", "AFTER")), []
    for line in re.findall(r"^   runbox (.*)", resource("SKILL.md").read_text("utf-8"), re.MULTILINE):
        code, out, err = runbox.bare(*(words.get(each, each) for each in shlex.split(line)))
        assert code == 0, (line, err)
        replies.append(reply := json.loads(out))
        if line.startswith("record"):
            words[next(recorded)] = reply["runs"][0]["key"]
        if line.startswith("ask"):
            words["ID"], snapshot = reply["question_id"], ProjectSnapshot.of(Project.at(project))
            pair = Inbox(snapshot.project.id).get(words["ID"]).runs_in(snapshot.catalog, snapshot.verdicts)
            snapshot.judge.choose(*pair, "b", occasion=Occasion(asked=words["ID"]))
        words["WINNER"] = reply.get("winner") or words.get("WINNER")
    assert [each["first_divergence"] is None for each in replies if "delta" in each] == [True, False]
    assert ProjectFile(project).game("project").tuning["gravity"].default == 900
    assert [each["key"] for each in replies[-1]["runs"]] == [words["AFTER"]]
