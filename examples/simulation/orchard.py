"""Orchard, a small economy game, and its adapter for `runbox simulate`.

Have 60 gold after eight seasons. Each season, fish for gold now, plant a tree that bears fruit when the weather is
kind, or buy a hive, whose honey depends on the flowers.
"""

import argparse
import hashlib
import json
import random
import sys
from dataclasses import dataclass
from typing import Any

SEASONS = 8
GOAL = 60
TREE_PRICE = 5
HIVE_PRICE = 5
FRUIT = 3
HONEY = 4


@dataclass
class Orchard:
    seed: str
    mended: bool
    season: int = 0
    gold: int = 10
    trees: int = 0
    hives: int = 0

    def __post_init__(self) -> None:
        self.dice = random.Random(self.seed)

    def actions(self) -> list[str]:
        if self.season == SEASONS:
            return []
        actions = ["fish"]
        if self.gold >= TREE_PRICE:
            actions.append("plant")
        if self.gold >= HIVE_PRICE:
            actions.append("hive")
        return actions

    def play(self, action: str) -> None:
        # All are rolled whatever the action, so that one seed gives every strategy the same seasons.
        catch, weather, flowers = (self.dice.random() for _ in range(3))
        if action == "fish":
            self.gold += 2 + int(catch * 10)
        elif action == "plant":
            self.gold -= TREE_PRICE
            self.trees += 1
        else:
            self.gold -= HIVE_PRICE
            self.hives += 1
        if weather < 0.65:
            self.gold += self.trees * FRUIT
        # The flaw: every hive adds to the yield of every other.
        swarm = self.hives if self.mended else self.hives * (self.hives + 1) // 2
        self.gold += round(swarm * flowers * HONEY)
        self.season += 1

    def score(self, action: str, favourite: str) -> int:
        """Buy the favourite while it can still pay for itself, and fish otherwise."""
        if action == favourite and self.season < SEASONS // 2:
            return 2
        return 1 if action == "fish" else 0

    def observation(self) -> dict[str, Any]:
        state = f"{self.seed} {self.season} {self.gold} {self.trees} {self.hives}"
        favourites = {"fisher": "fish", "grower": "plant", "beekeeper": "hive"}
        seen: dict[str, Any] = {
            "done": self.season == SEASONS,
            "state_hash": hashlib.sha256(state.encode()).hexdigest()[:16],
            "actions": [
                {"id": action, "scores": {name: self.score(action, each) for name, each in favourites.items()}}
                for action in self.actions()
            ],
            "metrics": {"gold": self.gold, "trees": self.trees, "hives": self.hives},
        }
        if seen["done"]:
            seen["outcome"] = "won" if self.gold >= GOAL else "lost"
        return seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mended", action="store_true", help="a hive's yield no longer grows with the other hives")
    mended = parser.parse_args().mended
    game = None
    for line in sys.stdin:
        request = json.loads(line)
        params = request["params"]
        reply = {"jsonrpc": "2.0", "id": request["id"]}
        if request["method"] == "simulation.start":
            game = Orchard(params["seed"], mended)
            reply["result"] = game.observation()
        elif game and params.get("action") in game.actions():
            game.play(params["action"])
            reply["result"] = game.observation()
        else:
            reply["error"] = {"code": -32602, "message": "That is not a legal action."}
        sys.stdout.write(json.dumps(reply) + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
