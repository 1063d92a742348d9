"""A game of three steps, which misbehaves as MODE says whenever the strategy is `bad`."""

import json
import os
import signal
import subprocess
import sys
import time

mode = sys.argv[1]
with open("pids", "a") as pids:
    pids.write(f"{os.getpid()}\n")


def start_child():
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"])
    with open("pids", "a") as pids:
        pids.write(f"{child.pid}\n")


def misbehave(reply):
    print("last words", file=sys.stderr, flush=True)
    if mode in ("hang", "orphan", "children"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN if mode == "hang" else signal.SIG_DFL)
        start_child()
    if mode == "hang" and not os.path.exists("calm"):
        open("hanging", "w").close()
        time.sleep(60)
    if mode == "flood":
        sys.stderr.write("x" * 3_000_000 + "last words")
    if mode in ("crash", "orphan", "flood"):
        sys.exit(3)
    if mode == "noise":
        print("Loading")
    if mode == "id":
        reply["id"] += 7
    if mode == "huge":
        reply["result"]["padding"] = "x" * 300_000
    if mode == "error":
        reply["error"] = {"code": 1, "message": "no such card"}


games = 0
for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "simulation.start":
        game, step, total, games = request["params"], 0, 0, games + 1
        total += games > {"leak": 1, "slow-leak": 12}.get(mode, games)
    else:
        step, total = step + 1, total + int(request["params"]["action"]) + (mode == "changed" and step == 1)
    result = {
        "done": step == 3,
        "state_hash": f"{game['seed']}:{step}:{total}" + (str(os.getpid()) if mode == "chance" else ""),
        "actions": [{"id": each, "scores": {"best": min(int(each), 2)}} for each in "321"],
        "metrics": {"total": total, "secrets": sum("HUSH" in name for name in os.environ)},
        "outcome": "high" if total > 5 else None,
    }
    reply = {"jsonrpc": "2.0", "id": request["id"], "result": result}
    if game["strategy"] == "bad" and step == 2:
        misbehave(reply)
    print(json.dumps(reply), flush=True)
