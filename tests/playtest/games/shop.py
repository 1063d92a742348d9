"""A shop behind an adapter, with five planted faults. With --mended it has none."""

import json
import os
import sys
import time

MENDED = "--mended" in sys.argv
place, gold, swords = "town", 30, 0
ACTIONS = {
    "town": ["shop", "forest", "rest"],
    "shop": ["town", "buy", "sell"],
    "forest": ["town", "cave", "bog", "hunt"],
    "cave": ["forest", "shout", "fight"],
    "bog": ["struggle", "wade"],
}


def play(action):
    global place, gold, swords
    if action in ACTIONS:
        place = action
    elif action == "buy" and (gold >= 10 or (not MENDED and gold == 0)):
        gold, swords = gold - 10, swords + 1
        return [f"gold is {gold}"] * (gold < 0)
    elif action == "sell" and swords:
        gold, swords = gold + 10, swords - 1
    elif action == "hunt" and not swords and not MENDED:
        return ["The weapon is null"]
    elif action == "fight" and swords and not MENDED:
        os._exit(3)
    elif action == "shout" and not MENDED:
        time.sleep(60)
    elif action == "wade" and MENDED:
        place = "forest"
    return []


for line in sys.stdin:
    request = json.loads(line)
    errors = play(request["params"].get("action"))
    state = f"{place} {gold} {swords}"
    actions = [{"id": each} for each in ACTIONS[place] if each != os.environ.get("SHOP_LACKS")]
    result = {"done": False, "state_hash": state, "actions": actions, "text": f"In the {place}", "errors": errors}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
