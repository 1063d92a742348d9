"""A git repository with a small game, whose jump tells which files it was made of."""

import json
import subprocess
import sys

HARNESS = """import json, os, pathlib, time
tuning, folder = json.loads(os.environ["RUNBOX_TUNING"]), pathlib.Path(os.environ["RUNBOX_RUN_DIR"])
tape = dict(ticks=44) if "RUNBOX_TAPING" in os.environ else json.load(open(os.environ["RUNBOX_TAPE"]))
seen = None
{more}
folder.mkdir(parents=True, exist_ok=True)
events = [dict(frame=2, name="jump", x=0), dict(frame=9, name="land", x={reach} * tuning["speed"])]
result = dict(frames=tape["ticks"], passed=True, events=events, seen=seen)
(folder / "result.json").write_text(json.dumps(result))
"""


def git(folder, *arguments):
    settings = ["-c", "user.name=x", "-c", "user.email=x@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *settings, *arguments], cwd=folder, encoding="utf-8", timeout=20).strip()


def commit(folder, subject="A change"):
    if not (folder / ".git").exists():
        git(folder, "init", "-q", "-b", "main")
    (folder / ".gitignore").write_text(".harness-out/\n.runbox/\n.godot/\n")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", subject)
    return git(folder, "rev-parse", "HEAD")


def write_game(project, reach=10, tuning="speed = 1", more="", command=(sys.executable, "-S", "hop.py"), ticks=20):
    (project / "hop.py").write_text(HARNESS.format(reach=reach, more=more))
    (project / "runbox.toml").write_text(
        f"[games.hop]\nrecord = {json.dumps(list(map(str, command)))}\n"
        f'scenarios = ["gap"]  # the usual\n[games.hop.tuning]\n{tuning}\n'
    )
    (project / "tapes" / "hop").mkdir(parents=True, exist_ok=True)
    (project / "tapes" / "hop" / "gap.toml").write_text(f"ticks = {ticks}  # by hand\n")


def files_of(folder):
    """All but the runs, and git's own too, with their bytes."""
    files = (each for each in folder.rglob("*") if each.is_file() and ".harness-out" not in each.parts)
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in files}
