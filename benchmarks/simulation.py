"""The simulation runner on the example, against a bare loop that spawns the same adapter with the same workers."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from benchmarks import harness
from runbox_desktop.games.adapter.bridge import load_bridge
from runbox_desktop.sources.simulation import config, runner
from runbox_desktop.sources.simulation.config import Plan

EXAMPLE = Path(__file__).parents[1] / "examples" / "simulation"
# Not python3, which may be a version manager's slow shim, and would flatter both ratios.
COMMAND = (sys.executable, "orchard.py")
WORKERS = 2
FRESH_GAMES = 150
ROUNDS = 3


def _bare_game(number: int) -> None:
    with subprocess.Popen(COMMAND, cwd=EXAMPLE, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin
        assert process.stdout
        method, params = "simulation.start", {"version": 1, "seed": str(number), "strategy": "any", "max_steps": 20}
        while True:
            process.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode())
            process.stdin.write(b"\n")
            process.stdin.flush()
            seen = json.loads(process.stdout.readline())["result"]
            if seen["done"]:
                break
            method, params = "simulation.step", {"action": seen["actions"][0]["id"]}
        # As the runner does. Waiting for Python to shut down would slow the bare loop.
        process.terminate()


def _bare(games: str) -> float:
    began = time.perf_counter()
    with ThreadPoolExecutor(WORKERS) as pool:
        list(pool.map(_bare_game, range(int(games))))
    return int(games) / (time.perf_counter() - began)


def _batch(games: str, processes: str) -> tuple[float, float]:
    """Games a second, with the probe and the checks counted in, and peak memory."""
    plan = config.load_plan(EXAMPLE / "simulation.json", None)
    settings = plan.settings.model_copy(
        update={"runs": int(games), "workers": WORKERS, "reuse_process": processes == "reused"}
    )
    with tempfile.TemporaryDirectory() as project:
        bridge = Path(project) / "bridge.json"
        bridge.write_text(json.dumps({"command": COMMAND[0], "args": COMMAND[1:], "cwd": str(EXAMPLE)}))
        plan = Plan(settings, load_bridge(bridge), bridge)
        began = time.perf_counter()
        summary = runner.play(runner.start(plan, Path(project), None, lambda: None), lambda: None, lambda share: None)
        assert summary["completed"] == int(games)
        return int(games) / (time.perf_counter() - began), harness.memory_mib()


def _report(_: Sequence[str]) -> None:
    module = "benchmarks.simulation"
    rounds = [
        (harness.measure(module, "bare", FRESH_GAMES), harness.measure(module, "batch", FRESH_GAMES, "fresh")[0])
        for _round in range(ROUNDS)
    ]
    bare, fresh = map(median, zip(*rounds, strict=True))
    # Each round is set against its own bare loop, as the machine's load drifts.
    ratios = sorted(ours / theirs for theirs, ours in rounds)
    _rate, few = harness.measure(module, "batch", 1000, "reused")
    reused, many = harness.measure(module, "batch", 10_000, "reused")
    harness.print_head(f"The example, {WORKERS} workers", "Measured", "Ratio", "Target", "")
    harness.print_row(f"Bare loop, {FRESH_GAMES} games", f"{bare:.1f} games/s", "", "", "")
    for name, rate, ratio, target in (
        (f"Fresh processes, {FRESH_GAMES} games", fresh, median(ratios), 0.9),
        ("reuse_process, 10,000 games", reused, reused / bare, 10),
    ):
        met = harness.verdict(ratio >= target)
        harness.print_row(name, f"{rate:.1f} games/s", f"{ratio:.2f}× the bare loop", f"≥ {target}×", met)
    memory = f"{few:.1f} and {many:.1f} MiB"
    met = harness.verdict(many / few <= 1.1)
    harness.print_row("Peak memory, 1,000 and 10,000 games", memory, f"{many / few:.2f}×", "≤ 1.1×", met)
    print(f"\nFresh processes to the bare loop, in each round: {', '.join(f'{each:.2f}' for each in ratios)}")


if __name__ == "__main__":
    harness.main({"bare": _bare, "batch": _batch}, _report)
