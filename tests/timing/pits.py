"""A runner that jumps pits, as a function and as a harness with no library. Its right answers can be worked out.

It runs 1 a tick while `right` is held, or always if the tape has no `right`. A jump lasts `air` ticks.
A pit's ends are ground.
"""

import json
import os
import shutil
import sys
from pathlib import Path

TAPE = """ticks = 100
[goal]
end = ["x > 70"]
never = ["fell"]
[hold]
right = [[0, 100]]
jump = [[34, 36]]
ui_accept = [[34, 36]]
"""


def play(holds, ticks, air, pits):
    """Each tick's x, and the tick of the fall."""
    x, lands_at, fell_at, xs = 0, 0, None, []
    for tick in range(ticks):
        if fell_at is None:
            if tick >= lands_at and any(left < x < right for left, right in pits):
                fell_at = tick
            elif tick >= lands_at and any(hold[0] == tick for hold in holds.get("jump", ())):
                lands_at = tick + air
        if fell_at is None and any(hold[0] <= tick < hold[1] for hold in holds.get("right", [(0, ticks)])):
            x += 1
        xs.append(x)
    return xs, fell_at


def write_game(project, tape=TAPE):
    """The pit is from 40 to 50, so a jump clears it from tick 50 − air to tick 40."""
    (project / "runbox.toml").write_text(
        f"""version = 1
[games.pits]
record = {json.dumps([sys.executable, "-S", __file__])}
[games.pits.tuning]
air = {{ default = 17, min = 8, max = 20, step = 1 }}
""",
        "utf-8",
    )
    write_tape(project, tape)


def write_tape(project, tape):
    (project / "tapes/pits").mkdir(parents=True, exist_ok=True)
    (project / "tapes/pits/gap.toml").write_text(tape, "utf-8")


def plays(project):
    log = project / "plays"
    return len(log.read_text()) if log.exists() else 0


def main():
    with open("plays", "a") as log:
        log.write(".")
    tape = json.loads(Path(os.environ["RUNBOX_TAPE"]).read_text())
    xs, fell_at = play(tape["hold"], tape["ticks"], json.loads(os.environ["RUNBOX_TUNING"])["air"], [(40, 50)])
    rows = ["tick,x,input.jump"]
    for tick, x in enumerate(xs):
        is_held = any(first <= tick < release for first, release, _ in tape["hold"]["jump"])
        rows.append(f"{tick},{x},{str(is_held).lower()}")
    folder = Path(os.environ["RUNBOX_RUN_DIR"])
    (folder / "tracks.csv").write_text("\n".join(rows) + "\n")
    if os.path.exists("clip.mp4"):
        shutil.copy("clip.mp4", folder)
    events = [] if fell_at is None else [{"frame": fell_at, "name": "fell"}]
    result = {"frames": len(xs), "passed": True, "tick_rate": 60, "events": events, "counts": {"fell": len(events)}}
    (folder / "result.json").write_text(json.dumps(result))


if __name__ == "__main__":
    main()
