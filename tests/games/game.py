"""A harness with no library. Its parameter `fate` makes it misbehave."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

tuning, folder = json.loads(os.environ["RUNBOX_TUNING"]), Path(os.environ["RUNBOX_RUN_DIR"] or "played")
fate, gravity = tuning.get("fate"), tuning["gravity"]
seen = {"argv": sys.argv[1:], "env": {name: value for name, value in os.environ.items() if name.startswith("RUNBOX_")}}
if fate in ("own", "own, late"):
    folder = Path(".harness-out", "hop", os.environ["RUNBOX_SCENARIO"], f"own-{gravity}")
folder.mkdir(parents=True, exist_ok=True)
print("playing", flush=True)
if fate == "hang":
    (folder / "result.json").write_text("{}")
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    Path("pids.part").write_text(f"{os.getpid()} {child.pid}")
    os.replace("pids.part", "pids")
    time.sleep(60)
while fate == "flood":
    sys.stdout.write("x" * 65536)
if fate == "pictures":
    from PIL import Image

    for index in range(12):
        Image.new("RGB", (32, 16), (index * 20,) * 3).save(folder / f"f{index}.png")
elif os.path.exists("clip.mp4"):
    shutil.copy("clip.mp4", folder)
events = [{"frame": 2, "name": "jump", "x": 0}, {"frame": 9, "name": "land", "x": 120_000 / gravity}]
result = {"frames": 12 if fate == "pictures" else 112, "passed": gravity < 2300, "events": events, "seen": seen}
result |= {"Tuning": {"gravity": 5}, "label": "mine"} if fate == "deaf" else {}
if fate == "outrun" and gravity > 1000:
    while not Path("slow-one-began").exists():
        time.sleep(0.01)
if fate == "outrun" and gravity < 1000:
    # It writes no result, and ends once another take's run has appeared.
    Path("slow-one-began").touch()
    while not list(Path(".harness-out").glob("*/*/[!.]*/result.json")):
        time.sleep(0.01)
elif fate != "nothing":
    (folder / "result.json").write_text("{" if fate == "half" else json.dumps(result))
if fate == "own, late":
    # As on a disk that rounds a file's time up.
    os.utime(folder / "result.json", (time.time() + 30,) * 2)
if fate == "crash" or gravity < 650:
    sys.exit("the hero fell through the floor")
