"""Show that an installed Runbox Desktop works: `runbox demo` goes through the whole loop.

Each way of installing gets a clean environment in a temporary folder, and its real window is driven on a private
display. It needs Linux, Xvfb, xdotool and ImageMagick. Where the variable GODOT names Godot 4, a Godot game is
recorded too.
"""

import argparse
import json
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PATIENCE = 120
WIDTH, HEIGHT = 1440, 900
# Inside picture A and picture B, away from the clock and the timeline, which would move even if no picture did.
PICTURES = ("400x160+300+170", "400x160+740+170")
GODOT_GAME = ROOT / "tests" / "games" / "godot" / "drawn_game.py"
# The tick at which that game's tape first presses jump.
FIRST_JUMP = 11


class CheckError(Exception):
    """The message says which step failed."""


def run(*command: str | Path, env: dict[str, str] | None = None, cwd: Path | None = None) -> bytes:
    done = subprocess.run(command, env=env, cwd=cwd, capture_output=True, check=False, timeout=15 * 60)
    if done.returncode:
        said = (done.stdout + done.stderr).decode(errors="replace")
        raise CheckError(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{said}")
    return done.stdout


@contextmanager
def running(*command: str | Path, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


@contextmanager
def private_display() -> Iterator[str]:
    command = ("Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp", "-noreset")
    with running(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        number = server.stdout.readline().strip()
        if not number:
            raise CheckError("Xvfb did not start.")
        yield f":{number.decode()}"


def install(way: str, folder: Path, build: Path) -> Path:
    """Returns the `runbox` executable."""
    if way == "standalone":
        if not (build / "runbox").is_file():
            raise CheckError(f"There is no build in {build}. Run packaging/standalone.py first.")
        return shutil.copytree(build, folder / "build", symlinks=True) / "runbox"
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run(sys.executable, "-m", "venv", folder / "venv", env=env)
    pip = folder / "venv" / "bin" / "pip"
    source = f"git+{ROOT.as_uri()}"
    if way == "wheel":
        run(pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT, env=env, cwd=folder)
        source = str(next(folder.glob("*.whl")))
    run(pip, "install", "--no-compile", source, env=env, cwd=folder)
    return pip.with_name("runbox")


def check_data_files(folder: Path) -> None:
    """The loop uses only some of the committed resources and docs, and all must be installed."""
    package = next(folder.glob("**/runbox_desktop/_resources")).parent
    names = run("git", "ls-tree", "-r", "--name-only", "HEAD", "resources", "docs", cwd=ROOT).decode().splitlines()
    if missing := [name for name in names if not (package / f"_{name}").is_file()]:
        raise CheckError(f"The install lacks {', '.join(missing)}.")


class Trial:
    """One installation, with a home of its own and nothing on its PATH."""

    def __init__(self, runbox: Path, folder: Path, display: str) -> None:
        self.runbox = runbox
        self.folder = folder
        self.home = folder / "home"
        self.tools_env = os.environ | {"DISPLAY": display}
        self.env = {
            "DISPLAY": display,
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "PATH": str(folder / "nothing"),
            "RUNBOX_HOME": str(self.home),
        }

    def ask(self, *arguments: str | Path, project: Path | None = None) -> Any:
        project = project or next(self.home.glob("data/sample-*/Sample project"))
        return json.loads(run(self.runbox, *arguments, "--root", project, "--json", env=self.env, cwd=self.folder))

    def xdotool(self, *arguments: str) -> None:
        run("xdotool", *arguments, env=self.tools_env)

    def window(self) -> str:
        search = ["xdotool", "search", "--onlyvisible", "--name", "Sample project"]
        found = subprocess.run(search, env=self.tools_env, capture_output=True, text=True, check=False)
        return found.stdout.partition("\n")[0]

    def pictures(self) -> list[bytes]:
        grab = ("import", "-silent", "-window", "root", "-depth", "8", "-crop")
        return [run(*grab, area, "rgb:-", env=self.tools_env) for area in PICTURES]

    def shows_still_pictures(self) -> bool:
        before = self.pictures()
        time.sleep(1)
        return self.pictures() == before and all(len(set(picture)) > 64 for picture in before)

    def screenshot(self, path: Path) -> None:
        run("import", "-silent", "-window", "root", path, env=self.tools_env)

    def use_window(self, app: subprocess.Popen[bytes], shot: Callable[[str], None]) -> None:
        def wait(what: str, happened: Callable[[], object]) -> None:
            deadline = time.monotonic() + PATIENCE
            while not happened():
                if app.poll() is not None or time.monotonic() > deadline:
                    shot("failed")
                    raise CheckError(f"Waited in vain for {what}.")
                time.sleep(0.1)

        wait("the sample project's window", self.window)
        window = self.window()
        self.xdotool("windowmove", window, "0", "0", "windowsize", window, str(WIDTH), str(HEIGHT))
        self.xdotool("windowfocus", "--sync", window)
        wait("a paused pair", self.shows_still_pictures)
        shot("paused")

        seen = [self.pictures()]

        def has_played() -> bool:
            seen.append(self.pictures())
            return all(len(set(side)) > 3 for side in zip(*seen, strict=True))

        self.xdotool("key", "space")
        wait("both pictures to move", has_played)
        shot("playing")

        before = self.ask("verdict", "list")["choices"]
        self.xdotool("key", "k", "3")

        def has_saved() -> bool:
            new = [each for each in self.ask("verdict", "list")["choices"] if each not in before]
            return [(each["source"], each["winner"] == each["b"]) for each in new] == [("window", True)]

        wait("the verdict that B is better", has_saved)

        def has_plotter() -> bool:
            return "QtOpenGLWidgets" in Path(f"/proc/{app.pid}/maps").read_text()

        self.xdotool("key", "ctrl+y")
        # Nothing but pyqtgraph loads that module.
        wait("the History tab", has_plotter)
        time.sleep(3)
        shot("history")
        self.xdotool("key", "ctrl+q")
        if status := app.wait(PATIENCE):
            raise CheckError(f"The window exited with {status}.")

    def use_commands(self) -> None:
        choice = self.ask("verdict", "list")["choices"][-1]
        self.ask("check")
        page = self.folder / "pair.html"
        self.ask("export", "html", choice["a"], choice["b"], "-o", page)
        if '<script type="text/plain" class="reel">' not in page.read_text(encoding="utf-8"):
            raise CheckError("The exported page holds no clip.")
        key = self.ask("record", "dusk-hop", "pit-jump", "--set", "gravity=1100")["runs"][0]["key"]
        self.ask("tuning", key, "--apply")
        self.ask("approve", key)
        self.ask("gate")
        self.ask("ask", choice["a"], choice["b"], "--queue")
        self.ask("export", "gallery", "--filter", "gravity=1100", "-o", page)
        if not self.ask("playtest", "cellar", "--personas", "completionist")["findings"]:
            raise CheckError("The playtest found none of the sample's faults.")
        without = subprocess.run([self.runbox, "mcp"], env=self.env, cwd=self.folder, capture_output=True, check=False)
        if b'pip install ".[mcp]"' not in without.stderr:
            raise CheckError("`runbox mcp` does not say how its extra is installed.")
        run(self.runbox.with_name("runbox-desktop"), "--version", env=self.env, cwd=self.folder)

    def record_godot_game(self, godot: str) -> None:
        game = self.folder / "Godot game"
        runpy.run_path(str(GODOT_GAME))["write"](game)
        self.env["GODOT"] = godot
        ask = partial(self.ask, project=game)
        usual = ask("record", "hop")["runs"][0]["key"]
        higher = ask("record", "hop", "--set", "jump=210")["runs"][0]["key"]
        shown = ask("show", higher)
        if not shown["has_clip"] or shown["warnings"]:
            raise CheckError(f"The Godot game's run has no clip, or has warnings: {shown}")
        divergence = ask("compare", usual, higher)["first_track_divergence"]
        if not divergence or divergence["tick"] != FIRST_JUMP:
            raise CheckError(f"The Godot game's runs should first differ at tick {FIRST_JUMP}, not at {divergence}.")
        ask("tuning", higher, "--apply")
        if "var jump := 210.0" not in (game / "hero.gd").read_text(encoding="utf-8"):
            raise CheckError("The higher jump was not written into the Godot game's script.")


def check(way: str, build: Path, screenshots: Path | None, godot: str | None) -> None:
    with tempfile.TemporaryDirectory(prefix="runbox-install-") as scratch, private_display() as display:
        folder = Path(scratch)
        trial = Trial(install(way, folder, build), folder, display)
        check_data_files(folder)

        def shot(step: str) -> None:
            if screenshots:
                screenshots.mkdir(parents=True, exist_ok=True)
                trial.screenshot(screenshots / f"{way}-{step}.png")

        try:
            with running(trial.runbox, "demo", env=trial.env, cwd=folder) as app:
                trial.use_window(app, shot)
            trial.use_commands()
            if godot:
                trial.record_godot_game(godot)
        finally:
            if (log := trial.home / "log" / "errors.log").exists():
                raise CheckError(f"The app logged an exception:{log.read_text(encoding='utf-8')}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ways", nargs="*", metavar="WAY", help="wheel, git or standalone (default: wheel and git)")
    parser.add_argument("--build", type=Path, default=ROOT / "dist" / "runbox-desktop", help="the standalone folder")
    parser.add_argument("--screenshots", type=Path, metavar="FOLDER", help="keep a picture of each step")
    arguments = parser.parse_args()
    if unknown := set(arguments.ways) - {"wheel", "git", "standalone"}:
        parser.error(f"choose from wheel, git and standalone, not {', '.join(sorted(unknown))}")
    if missing := [tool for tool in ("Xvfb", "xdotool", "import") if not shutil.which(tool)]:
        parser.error(f"{', '.join(missing)} not found. On Debian: apt-get install xvfb xdotool imagemagick")
    did = "played a pair, saved a verdict, recorded, approved, passed the gate, playtested and exported"
    if godot := os.environ.get("GODOT"):
        # The installed program has no PATH, and another working folder.
        godot = os.path.abspath(shutil.which(godot) or godot)
        did += ", and recorded and tuned a Godot game"
    else:
        print("No Godot game is recorded, as the variable GODOT is not set.", flush=True)
    failed = False
    for way in arguments.ways or ("wheel", "git"):
        try:
            check(way, arguments.build, arguments.screenshots, godot)
        except (CheckError, subprocess.TimeoutExpired) as error:
            failed = True
            print(f"{way}: FAILED. {error}", flush=True)
        else:
            print(f"{way}: {did}", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
