"""Reading 100,000 rows: `python -m benchmarks.ledger [LEDGER]`. A ledger that is named is repeated to that length."""

import json
import random
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from io import StringIO
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks import harness
from benchmarks.harness import print_head, print_row, verdict

ROWS = 100_000


def _made_up() -> Iterator[dict[str, Any]]:
    dice = random.Random(1)
    for at in range(800):
        hashes = {f"script-{each}": {"sha256": dice.randbytes(32).hex(), "bytes": 5000} for each in range(16)}
        gates = {
            "audit": {"clean": True, "findings": []},
            "replay_verified": True,
            "openworld_roundtrip": {"pass": True},
        }
        actions = [
            dice.choice([[1], [4], [6, dice.randrange(64), dice.randrange(64)]]) for _ in range(dice.randrange(160))
        ]
        yield {
            "run_id": str(at),
            "game": f"game-{at % 25}",
            "tier": "agent",
            "started_at": f"2026-06-26T{at // 60:02}:{at % 60:02}:00Z",
            "model_config": {"resolved_model": "model", "claude_code_version": "1", "effort": "high"},
            "transcript": {
                "cost_usd": dice.random(),
                "duration_ms": 70_000,
                "tokens": {"total": dice.randrange(10**6)},
            },
            "pipeline": hashes,
            "outcome": {"levels": dice.randrange(8), "win": 7, "actions": actions, **gates},
        }


def _bare(path: str) -> object:
    began = time.perf_counter()
    with open(path, "rb") as file:
        for line in file:
            json.loads(line)
    return time.perf_counter() - began


def _command(path: str) -> object:
    from runbox_desktop.__main__ import main

    began = time.perf_counter()
    with redirect_stdout(StringIO()) as out:
        main(["ledger", path, "--json"])
    return {
        "seconds": time.perf_counter() - began,
        "peak": harness.memory_mib(),
        "entries": json.loads(out.getvalue())["entries"],
    }


def _window(path: str) -> object:
    from benchmarks.stalls import Stalls, launch, rest
    from runbox_desktop.ui.sources.ledger.overview import Overview

    window = launch(Path(path))
    stalls = Stalls(window)
    while not window.session.is_scanned:
        rest(0.05)
    overview = window.findChildren(Overview)[0]
    while not (overview.chart.plot and window.tree.up_to_date):
        rest(0.05)
    rest(0.3)
    reading = max(stalls.take())
    window.close()
    return {"stall": reading, "peak": harness.memory_mib()}


def _report(arguments: Sequence[str]) -> None:
    source = list(map(json.loads, Path(arguments[0]).read_bytes().splitlines())) if arguments else list(_made_up())
    path = harness.WORK / "runs.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        for at, row in enumerate(islice(cycle(source), ROWS)):
            file.write(json.dumps(row | {"run_id": f"{row['run_id']}-{at}"}) + "\n")
    size = path.stat().st_size / 2**20
    bare_turns, our_turns = [], []
    for _ in range(2):
        bare_turns.append(harness.measure("benchmarks.ledger", "bare", path))
        our_turns.append(harness.measure("benchmarks.ledger", "command", path))
    bare = min(bare_turns)
    ours = min(our_turns, key=lambda each: each["seconds"])
    if ours["entries"] != ROWS:
        sys.exit(f"Only {ours['entries']} rows were read.")
    window = harness.measure("benchmarks.ledger", "window", path)
    print_head("Case", "Runbox", "Peer", "Ratio", "Target", "")
    ratio = ours["seconds"] / bare
    print_row(
        "`runbox ledger`, time",
        f"{ours['seconds']:.1f} s",
        f"`json.loads` {bare:.1f} s",
        f"{ratio:.2f}×",
        "3×",
        verdict(ratio <= 3),
    )
    for name, peak in (("`runbox ledger`", ours["peak"]), ("The window", window["peak"])):
        print_row(
            f"{name}, peak memory",
            f"{peak:.0f} MiB",
            f"the file, {size:.0f} MiB",
            f"{peak / size:.2f}×",
            "1×",
            verdict(peak < size),
        )
    print_row("The window, longest stall while reading", f"{window['stall'] * 1000:.0f} ms", "", "", "", "")
    path.unlink()


if __name__ == "__main__":
    harness.main({"bare": _bare, "command": _command, "window": _window}, _report)
