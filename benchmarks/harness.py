"""Each case runs in a process of its own, with an empty home, so that none warms a cache for the next."""

import compileall
import json
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import runbox_desktop

WORK = Path(os.environ.get("RUNBOX_BENCHMARK", Path(tempfile.gettempdir()) / "runbox-benchmark"))


def measure(module: str, case: str, *arguments: object, home: str | None = None) -> Any:
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-m", module, "--case", case, *map(str, arguments)]
        done = subprocess.run(
            command, env=os.environ | {"RUNBOX_HOME": home or empty}, stdout=subprocess.PIPE, check=True, timeout=1500
        )
    return json.loads(done.stdout.splitlines()[-1])


def main(cases: Mapping[str, Callable[..., object]], report: Callable[[Sequence[str]], None]) -> None:
    if sys.argv[1:2] == ["--case"]:
        print(json.dumps(cases[sys.argv[2]](*sys.argv[3:])))
    else:
        # As in an installed app, also where the environment forbids writing bytecode.
        compileall.compile_dir(Path(runbox_desktop.__file__).parent, quiet=1)
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
        report(sys.argv[1:])


def memory_mib(field: str = "VmHWM") -> float:
    """This process's peak resident memory, or with VmRSS the present one. Linux only."""
    lines = Path("/proc/self/status").read_text().splitlines()
    line = next(each for each in lines if each.startswith(field))
    return int(line.split()[1]) / 1024


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*cells: str) -> None:
    print_row(*cells)
    print_row(*["---"] * len(cells))
