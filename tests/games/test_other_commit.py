import hashlib
import os
import shutil
import subprocess
import sys
import time

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.game import Game
from runbox_desktop.services.commits import paths
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.agreement import ON_BEHALF
from runbox_desktop.services.projects.project import Project
from tests.games.godot import small_game
from tests.games.web import small_page
from tests.repository import commit, files_of, git, write_game

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
with_links = pytest.mark.skipif(os.name == "nt", reason="it needs symbolic links")


def copies(home):
    return list(home.glob("cache/commits/*/"))


def seen_at(runbox, revision):
    return runbox("show", runbox("record", "hop", "--at", revision)["runs"][0]["key"])["unknown"]["seen"]


def test_a_commit_is_recorded_with_its_values_and_todays_tape_and_nothing_else_changes(runbox, project, home, tmp_path):
    write_game(project, reach=10, tuning="speed = 2")
    (project / ".gitattributes").write_text("*.py filter=own\n")
    old = commit(project, "Jump <b>far</b> é")
    git(project, "branch", "before")
    write_game(project, reach=70, tuning="speed = 3\ndash = 5", ticks=30)
    commit(project)
    program = f'echo > "{tmp_path.as_posix()}/ran"'
    for name in ("filter.own.smudge", "filter.own.clean", "core.fsmonitor", "core.pager"):
        git(project, "config", name, program)
    before = files_of(project)

    report = runbox("record", "hop", "--at", "before")
    run = runbox("show", report["runs"][0]["key"])
    assert (run["label"], run["measured"], run["tuning"], run["frames"]) == ("before", 20, {"speed": 2}, 30)
    source = {"commit": old, "dirty": False, "branch": "before", "subject": "Jump <b>far</b> é", "at": "before"}
    assert run["source"] == source
    assert "No value of dash" in report["remarks"][0]
    assert "no parameter dash" in runbox.refusal("record", "hop", "--at", "before", "--set", "dash=1")
    changed = runbox("record", "hop", "--at", "HEAD~1", "--set", "speed=4")["runs"][0]
    assert (changed["label"], changed["measured"]) == (f"{old[:8]}, speed 4", 40)
    assert (files_of(project), copies(home), (tmp_path / "ran").exists()) == (before, [], False)


def test_what_is_no_commit_or_fails_leaves_nothing(runbox, project, home):
    write_game(project, more="raise SystemExit('it broke')")
    assert "not in a git repository" in runbox.refusal("record", "hop", "--at", "main")
    commit(project)
    before = files_of(project)
    for revision in ("nope", "--all", "-", "", "HEAD:hop.py", "HEAD..HEAD", "^HEAD"):
        assert "no commit or branch" in runbox.refusal("record", "hop", f"--at={revision}")
    failure = runbox("record", "hop", "--at", "main", code=1)["failures"][0]
    assert (failure["message"], failure["log"]) == ("At main: The harness exited with code 1.", "it broke")
    assert (files_of(project), copies(home), list((project / ".harness-out").iterdir())) == (before, [], [])


def test_the_gate_does_not_take_it_for_the_checkout(runbox, project):
    write_game(project)
    commit(project)
    runbox("approve", runbox("record", "hop")["runs"][0]["key"])
    write_game(project, reach=99)
    key = runbox("record", "hop", "--at", "main")["runs"][0]["key"]
    assert "was recorded at main" in runbox("gate", "--no-record", code=1)["results"][0]["reason"]
    assert runbox("record", "hop", "--from", key)["runs"][0]["label"] == "values of main"


def test_the_commits_own_command_is_agreed_to_apart_from_todays(runbox, project, monkeypatch):
    write_game(project, more="import sys; seen = sys.argv[1:]", command=(sys.executable, "-S", "hop.py", "old"))
    commit(project)
    write_game(project)
    runbox("record", "hop")
    with monkeypatch.context() as patch:
        patch.setenv(ON_BEHALF, "1")
        assert "Nobody has agreed" in runbox.refusal("record", "hop", "--at", "main")
    assert seen_at(runbox, "main") == ["old"]
    assert settings.load().game_fields(Project.at(project), "hop").agreed["record"][-1] == "hop.py"


def test_a_harness_that_chooses_its_folder_overwrites_no_run(runbox, project):
    write_game(project, more="folder = pathlib.Path('.harness-out/hop/gap/mine')")
    commit(project)
    runbox("record", "hop")
    runbox("record", "hop", "--at", "main")
    assert [run["label"] for run in runbox("list")["runs"]].count("main") == 1
    assert runbox("show", "hop/gap/mine")["label"] == "stock"


@with_links
def test_a_subfolder_with_links_a_submodule_and_lfs_is_all_of_that_commit(runbox, project, tmp_path):
    top, library = tmp_path, tmp_path / "library"
    library.mkdir()
    read = "seen = [open(each).read() for each in ('../common', 'link', 'whole-link', '../library/part', 'art')]"

    def version(text):
        write_game(project, more=read, command=(sys.executable, "-S", project / "hop.py"))
        (top / "common").write_text(text)
        (library / "part").write_text(text)
        commit(library)
        digest = hashlib.sha256(text.encode()).hexdigest()
        (project / "art").write_text(f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize 3\n")
        commit(top)
        return top / ".git" / "lfs" / "objects" / digest[:2] / digest[2:4] / digest

    (project / "link").symlink_to("../common")
    (project / "whole-link").symlink_to(top / "common")
    stored = version("old")
    version("new")
    (project / "art").write_text("new")
    (project / "hop.py").write_text("raise SystemExit('this is of today')")
    assert "git lfs fetch" in runbox.refusal("record", "hop", "--at", "HEAD~1")
    stored.parent.mkdir(parents=True)
    stored.write_text("old")
    assert seen_at(runbox, "HEAD~1") == ["old"] * 5
    assert seen_at(runbox, "HEAD") == ["new"] * 5


@with_links
def test_an_untracked_program_is_run_only_if_it_is_a_virtual_environments(runbox, project):
    write_game(project, more="seen = 'old'", command=("tools/bin/python", "-S", "hop.py"))
    commit(project)
    write_game(project, command=("tools/bin/python", "-S", "hop.py"))
    packages = project / "tools" / "lib" / "python3" / "site-packages"
    packages.mkdir(parents=True)
    (project / "tools" / "bin").mkdir()
    (project / "tools" / "bin" / "python").symlink_to(os.path.realpath(sys.executable))
    assert "may be a build of today's game" in runbox.refusal("record", "hop", "--at", "main")
    (project / "tools" / "pyvenv.cfg").write_text("")
    assert seen_at(runbox, "main") == "old"
    (packages / "__editable__.hop.pth").write_text(f"{project / 'src'}\n")
    assert "import today's game" in runbox.refusal("record", "hop", "--at", "main")


@pytest.mark.parametrize(("program", "variable"), [("python3", "PYTHONUSERBASE"), ("make", "CONDA_PREFIX")])
def test_an_editable_install_outside_a_virtual_environment_is_refused(
    project, tmp_path, monkeypatch, program, variable
):
    packages = tmp_path / "environment" / "lib" / "python3" / "site-packages"
    packages.mkdir(parents=True)
    (packages / "__editable__.hop.pth").write_text(f"{project / 'src'}\n")
    monkeypatch.setenv(variable, str(tmp_path / "environment"))
    monkeypatch.setattr(paths, "find_program", lambda name, _: str(tmp_path / "system" / "bin" / name))
    with pytest.raises(Refusal, match="import today's game"):
        paths.CopyPaths(project, tmp_path / "copy", project).game_in_copy(Game(record=[program]))


@with_links
def test_a_workspace_s_own_package_is_refused(project, tmp_path):
    served = 'url = "http://localhost:{port}"\nserve = ["vite", "--port", "{port}"]'
    for folder in (project, tmp_path / "copy"):
        small_page.write(folder, more=served)
    (project / "node_modules" / "@hop").mkdir(parents=True)
    (project / "node_modules" / "@hop" / "physics").symlink_to(project / "tapes")
    with pytest.raises(Refusal, match="would play with today's code"):
        small_page.harness_in(tmp_path / "copy").copy_caches_of(small_page.harness_in(project))


@pytest.mark.slow
def test_the_copy_of_a_killed_recording_is_deleted_by_the_next(runbox, project, home):
    write_game(project)
    commit(project)
    write_game(project, more="open('started', 'w').close(); time.sleep(5)")
    commit(project)
    command = [sys.executable, "-m", "runbox_desktop", "record", "hop", "--at", "main", "--root", project]
    before = files_of(project)
    with subprocess.Popen(command) as process:
        until = time.monotonic() + 20
        while not list(home.glob("cache/commits/*/started")) and time.monotonic() < until:
            time.sleep(0.02)
        process.kill()
    assert (len(copies(home)), files_of(project)) == (1, before)
    runbox("record", "hop", "--at", "HEAD~1")
    assert (copies(home), len(runbox("list")["runs"])) == ([], 1)


@pytest.mark.engine
def test_godot_plays_the_commits_code_and_art_with_todays_tape(runbox, project, godot_program, monkeypatch):
    from PIL import Image

    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    script = small_game.WALKER + 'func _ready():\n\tposition.y = load("res://art.png").get_width()\n'
    small_game.write(project, {"player.gd": script})
    (project / "runbox.toml").unlink()
    Image.new("RGB", (4, 4)).save(project / "art.png")
    commit(project)
    small_game.write(
        project,
        {"player.gd": script.replace("60.0", "90.0\n@export var dash := 2.0")},
        tuning={"speed": "Player:speed", "dash": "Player:dash"},
        tape="ticks = 80\n[hold]\nui_right = [[10, 70]]\n",
    )
    Image.new("RGB", (8, 8)).save(project / "art.png")
    shutil.rmtree(project / ".godot")
    now = small_game.record(runbox)
    before = files_of(project)
    then = small_game.record(runbox, "--at", "main")
    assert (now.last("hero.x"), now.last("hero.y")) == pytest.approx((90, 8), abs=0.01)
    assert (then.last("hero.x"), then.last("hero.y")) == pytest.approx((60, 4), abs=0.01)
    assert (then.run.tuning, then.warnings, files_of(project)) == ({"speed": 60}, {}, before)
