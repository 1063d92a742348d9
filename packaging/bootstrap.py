"""Set up a checkout of Runbox Desktop, then run it or its tests.

usage: python packaging/bootstrap.py COMMAND

  demo [ARGS]   install into .venv and open the sample project
  test [ARGS]   install with the development tools and run pytest, on two processes, from the root
  setup         only install, with the development tools
"""

import ctypes
import hashlib
import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# An old Python must get this far: keep the file's syntax to 3.6, and this above the annotations that it can't evaluate.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.stderr.write(
        f"Runbox Desktop needs Python 3.11 or newer, and {sys.executable} is {platform.python_version()}.\n"
    )
    sys.exit(2)

ROOT = Path(__file__).resolve().parent.parent

# What Qt's wheels load but do not ship, with the Debian package of each.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libX11.so.6": "libx11-6",
    "libXext.so.6": "libxext6",
    "libXrandr.so.2": "libxrandr2",
    "libbrotlidec.so.1": "libbrotli1",
    "libbz2.so.1": "libbz2-1.0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libdrm.so.2": "libdrm2",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libpulse.so.0": "libpulse0",
    "libva-drm.so.2": "libva-drm2",
    "libva.so.2": "libva2",
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libzstd.so.1": "libzstd1",
}
# apt gives up on a silent mirror, and waits only a minute for another apt to finish.
APT_OPTIONS = ["-o", "Acquire::Retries=2", "-o", "Acquire::http::Timeout=30", "-o", "DPkg::Lock::Timeout=60"]
FONT_PACKAGE = "fonts-dejavu-core"
FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")


class SetupError(Exception):
    """Something the user has to put right; the message says how."""


def main(arguments: list[str]) -> int:
    command = arguments[0] if arguments else ""
    rest = arguments[1:]
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    if command not in ("demo", "test", "setup") or (command == "setup" and rest):
        say(__doc__)
        return 2
    try:
        if platform.system() == "Linux":
            ensure_system_libraries()
        python = ensure_venv(ROOT / ".venv")
        ensure_installed(python, dev=command != "demo")
        if command == "demo":
            return run([python, "-m", "runbox_desktop", "demo", *rest])
        if command == "test":
            # Many tests start the program, which without stored bytecode is compiled each time.
            tests = [python, "-m", "pytest", "-n", "2", *rest]
            return run(tests, QT_QPA_PLATFORM="offscreen", PYTHONDONTWRITEBYTECODE="")
    except SetupError as error:
        say(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    say(f"Ready: {python}")
    return 0


def ensure_system_libraries() -> None:
    missing = missing_from_system()
    if not missing:
        return
    say(f"Qt needs these, which this system lacks: {', '.join(missing)}")
    if not is_debian():
        say("Install them with your package manager. Carrying on, but the window may not open without them.")
        return

    sudo = [] if is_root() else ["sudo"]
    apt_get = shlex.join([*sudo, "apt-get"])
    by_hand = f"  {apt_get} update && {apt_get} install {shlex.join(map(current_name, missing.values()))}"
    if sudo and not (shutil.which("sudo") and agrees(f"{by_hand}\nRun this now?")):
        raise SetupError(f"Install them, then try again:\n{by_hand}")
    # One dead repository fails the update, yet the others may well have what is needed.
    run([*sudo, "apt-get", *APT_OPTIONS, "update"])
    install = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", *APT_OPTIONS, "install", "-y"]
    if run([*sudo, *install, "--no-install-recommends", *map(current_name, missing.values())]):
        raise SetupError(f"apt-get failed; its reason is above. Install them, then try again:\n{by_hand}")


def missing_from_system() -> dict[str, str]:
    """Each thing that Qt lacks, with the Debian package that holds it."""
    missing = {soname: package for soname, package in LIBRARIES.items() if not loads(soname)}
    files = (file for folder in FONT_FOLDERS for file in Path(os.path.expanduser(folder)).rglob("*"))
    if not any(file.suffix.lower() in (".ttf", ".ttc", ".otf") for file in files):
        missing["a font"] = FONT_PACKAGE
    return missing


def loads(soname: str) -> bool:
    try:
        ctypes.CDLL(soname)
    except OSError:
        return False
    return True


def is_debian() -> bool:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return False
    return not {"debian", "ubuntu"}.isdisjoint([release.get("ID"), *release.get("ID_LIKE", "").split()])


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def current_name(package: str) -> str:
    """Debian 13 and Ubuntu 24.04 added t64 to the names of some libraries."""
    renamed = package + "t64"
    return renamed if renamed in (output_of(["apt-cache", "pkgnames", renamed]) or "").split() else package


def agrees(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def ensure_venv(venv: Path) -> str:
    """The path of the environment's Python. An environment that was already there is never deleted."""
    python = str(venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
    if not os.path.lexists(venv):
        create_venv(venv)
    probe = "import sys; print(sys.prefix != sys.base_prefix and sys.version_info >= (3, 11))"
    if output_of([python, "-c", probe]) != "True":
        raise SetupError(f"{venv} is broken, half-made or from a Python older than 3.11. Delete it and try again.")
    return python


def create_venv(venv: Path) -> None:
    if not importlib.util.find_spec("ensurepip"):
        package = f"python3.{sys.version_info.minor}-venv"
        raise SetupError(
            "This Python can't make a virtual environment. Debian and Ubuntu ship that part as python3-venv:\n"
            f"  sudo apt-get install {package}"
        )
    say(f"Making {venv}")
    made = False
    try:
        made = run([sys.executable, "-m", "venv", str(venv)]) == 0
    finally:
        if not made:
            shutil.rmtree(venv, ignore_errors=True)
    if not made:
        raise SetupError(f"Could not make {venv}; the reason is above.")


def ensure_installed(python: str, *, dev: bool) -> None:
    venv = Path(python).parent.parent
    stamp = venv / "bootstrap-stamp"
    # An editable install points at the checkout, so a moved checkout needs installing again.
    digest = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    target = ".[dev]" if dev else "."
    wanted = f"{digest} {target}".encode()
    if stamp.is_file() and stamp.read_bytes() in (wanted, f"{digest} .[dev]".encode()):
        return
    if output_of([python, "-m", "pip", "--version"]) is None and output_of([python, "-m", "ensurepip"]) is None:
        raise SetupError(f"{venv} is half-made: it has no pip. Delete it and try again.")
    stamp.unlink(missing_ok=True)
    say("Installing Runbox Desktop and what it depends on. The first time takes a few minutes.")
    if run([python, "-m", "pip", "install", "--disable-pip-version-check", "--editable", target]):
        raise SetupError("pip failed; its reason is above. Put that right and try again.")
    stamp.write_bytes(wanted)


def run(command: list[str], **environment: str) -> int:
    try:
        status = subprocess.call(command, cwd=ROOT, env=os.environ | environment)
    except OSError as error:
        raise SetupError(f"Could not run {command[0]}: {error.strerror}") from error
    # Death by a signal, as a shell reports it.
    return 128 - status if status < 0 else status


def output_of(command: list[str]) -> str | None:
    """What a command prints, or None if it fails."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout.strip()


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
