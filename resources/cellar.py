"""The Cellar, a small text game with four planted faults for a playtest to find. With --mended it has none."""

import sys
import time

MENDED = "--mended" in sys.argv
ROOMS = {
    "kitchen": ("A cold kitchen. Steps lead down, and a door east.", {"down": "cellar", "east": "yard"}),
    "yard": ("A yard with a well. The kitchen is west.", {"west": "kitchen", "down": "well"}),
    "well": ("The bottom of the well. The walls are slick.", {"up": "yard"}),
    "cellar": ("A cellar with a barrel. Steps lead up, and an arch east.", {"up": "kitchen", "east": "crypt"}),
    "crypt": ("A crypt. An iron gate is east, and the arch west.", {"west": "cellar", "east": "vault"}),
    "vault": ("The vault, with a heavy chest. The gate is west.", {"west": "crypt"}),
}
TREASURE = {"gold": 30}
room, has_key, gate_is_open, cups = "kitchen", False, False, 5


def reply(line: str) -> str:
    global room, has_key, gate_is_open, cups
    if room == "well" and not MENDED:
        return "You slide back into the water."
    if line in ("up", "down", "east", "west"):
        if (target := ROOMS[room][1].get(line)) is None or (target == "vault" and not gate_is_open):
            return "You can't go that way."
        room = target
        return ROOMS[room][0]
    if (line, room, has_key) == ("search", "yard", False):
        has_key = True
        return "Under a bucket you find a key."
    if (line, room) == ("open", "crypt"):
        gate_is_open = has_key
        return "The gate stands open." if has_key else "The gate is locked."
    if (line, room) == ("drink", "cellar") and (cups > 1 or not MENDED):
        cups -= 1
        return f"You drink a cup. That leaves {60 // cups} minutes between the others."
    while (line, room) == ("search", "crypt") and not MENDED:
        time.sleep(0.1)
    if (line, room) == ("open", "vault"):
        print(f"The chest holds {TREASURE['gold' if MENDED else 'Gold']} coins. You win!")
        sys.exit()
    return ROOMS[room][0] if line == "look" else "Nothing comes of that."


print(ROOMS[room][0])
while True:
    try:
        print(reply(input("> ").strip().lower()))
    except EOFError:
        break
