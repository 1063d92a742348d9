"""A jump, as a harness with no library. A gravity of 2990 crashes it, and one of 3000 hangs it."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

FLOOR = 80


def write_game(project, *arguments):
    command = json.dumps([sys.executable, "-S", __file__, *arguments])
    (project / "runbox.toml").write_text(
        f"""version = 1
[games.arc]
record = {command}
scenarios = ["jump"]
[games.arc.tuning]
gravity = {{ default = 1400, min = 1000, max = 2800, step = 100 }}
speed = {{ default = 350.0, min = 250, max = 520, step = 10 }}
pace = {{ default = 1.0, min = 0.5, max = 1.5 }}
[games.arc.measures]
height = {{ from = "on_floor:off", to = "on_floor:on", track = "hero.y", take = "range" }}
air = {{ from = "on_floor:off", to = "on_floor:on", take = "ticks" }}
""",
        "utf-8",
    )


def plays(project):
    """What RUNBOX_PICTURES was, each time that the game was started."""
    log = project / "plays"
    return log.read_text().split() if log.exists() else []


def main():
    tuning = json.loads(os.environ["RUNBOX_TUNING"])
    with open("plays", "a") as log:
        log.write(os.environ.get("RUNBOX_PICTURES", "unset") + "\n")
    if tuning["gravity"] == 2990:
        sys.exit("the hero fell through the floor")
    if tuning["gravity"] == 3000:
        Path("pid.part").write_text(str(os.getpid()))
        os.replace("pid.part", "pid")
        time.sleep(60)
    folder = Path(f".harness-out/arc/jump/own-{time.time_ns()}" if "own" in sys.argv else os.environ["RUNBOX_RUN_DIR"])
    folder.mkdir(parents=True, exist_ok=True)
    rows = ["tick,hero.x,hero.y,on_floor"]
    for tick in range(112):
        seconds = max(tick - 10, 0) / 60
        height = max(tuning["speed"] * seconds - tuning["gravity"] * seconds**2 / 2, 0)
        rows.append(f"{tick},{10 + tick * tuning['pace']},{FLOOR - height},{'false' if height else 'true'}")
    (folder / "tracks.csv").write_text("\n".join(rows) + "\n")
    if os.path.exists("clip.mp4"):
        shutil.copy("clip.mp4", folder)
    result = {"frames": 112, "passed": tuning["pace"] <= 1.5, "tick_rate": 60, "view": {}, "events": []}
    (folder / "result.json").write_text(json.dumps(result))


if __name__ == "__main__":
    main()
