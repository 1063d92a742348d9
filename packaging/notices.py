"""The notices of a standalone build, from the files that really went into it."""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

_LICENCE_WORDS = ("licen", "copying", "notice", "sboms")
_COMMON_LICENCES = Path("/usr/share/common-licenses")


def write(folder: Path, binaries: Iterable[tuple[str, str]], modules: Iterable[str]) -> None:
    """`binaries` are each a name in the build and the file it came from; `modules` are source files."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("NOTICES.md"), folder)
    owners = _owners()
    packages = {owners[key] for key in map(_path_key, modules) if key in owners}
    files: dict[str, list[str]] = defaultdict(list)
    for name, source in binaries:
        if package := owners.get(_path_key(source)):
            packages.add(package)
            files[f"{package.name} {package.version}"].append(name)
        else:
            files[_system_package(source, folder) or _python_or_unknown(source)].append(name)

    lines = ["Python packages", ""]
    for package in sorted(packages, key=lambda each: each.name.lower()):
        found = _copy_licences(package, folder / package.name)
        lines.append(f"  {package.name} {package.version}: {_licence(package)}{'' if found else ' (no text found)'}")
    for origin, names in sorted(files.items()):
        lines += ["", f"Binaries from {origin}", "", *(f"  {name}" for name in sorted(names))]
    (folder / "CONTENTS.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")

    for text in (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")):
        if text.is_file():
            _copy(text, folder / "Python" / text.name)
    # Debian's copyright files refer to these, and the wheels of Qt and FFmpeg come without the GNU texts.
    if _COMMON_LICENCES.is_dir():
        shutil.copytree(_COMMON_LICENCES, folder / "common-licenses")


def _path_key(path: str) -> str:
    return os.path.normcase(os.path.abspath(path))


def _owners() -> dict[str, metadata.Distribution]:
    return {
        _path_key(str(file.locate())): package
        for package in metadata.distributions()
        if package.name != "runbox-desktop"
        for file in package.files or ()
    }


def _licence(package: metadata.Distribution) -> str:
    for field in ("License-Expression", "License"):
        if values := package.metadata.get_all(field):
            return str(values[0]).partition("\n")[0]
    classifiers = package.metadata.get_all("Classifier") or ()
    return ", ".join(each.rpartition(" :: ")[2] for each in classifiers if each.startswith("License")) or "not stated"


def _copy_licences(package: metadata.Distribution, folder: Path) -> bool:
    """Copies them, and returns whether there was a licence text, and not only a bill of materials."""
    found = False
    for file in package.files or ():
        inner = "/".join(file.parts[1:])
        wanted = file.suffix != ".pyc" and any(word in inner.lower() for word in _LICENCE_WORDS)
        if wanted and file.parts[0].endswith(".dist-info"):
            _copy(Path(file.locate()), folder / inner)
            if not inner.startswith("sboms"):
                found = True
    return found


def _system_package(source: str, folder: Path) -> str | None:
    """The Debian package that holds a file. Its copyright file is copied."""
    if not shutil.which("dpkg-query"):
        return None
    real = os.path.realpath(source)
    # With /usr merged, dpkg knows a file by only one of its two paths.
    if not (owner := _dpkg("--search", real, real.removeprefix("/usr"))):
        return None
    name = owner.partition(": ")[0]
    bare = name.partition(":")[0]
    if (text := Path("/usr/share/doc", bare, "copyright")).is_file():
        _copy(text, folder / "system" / f"{bare}.txt")
    return f"the system package {bare} {_dpkg('--show', '--showformat=${Version}', name)}"


def _dpkg(*arguments: str) -> str:
    return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True, check=False).stdout


def _python_or_unknown(source: str) -> str:
    if Path(source).resolve().is_relative_to(Path(sys.base_prefix).resolve()):
        return f"Python {platform.python_version()}"
    return "the build machine (licences not collected)"


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
