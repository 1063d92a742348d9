"""A platformer that is drawn as text and stepped in this process, for tests of the search.

S is the start, # rock, ^ a spike that sends the player back, $ a coin, E a pickup with a script error, C one that
crashes the game, and H one that hangs it. Below the picture the player is sent back too, unless a v marks a hole there.
"""

from runbox_desktop.games.config.game import Game
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.protocol import Played
from runbox_desktop.games.running_game import GameCrash, RunningGame, ScriptError
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Hold, Tape
from runbox_desktop.sources.playtest.config import SearchWishes
from runbox_desktop.sources.playtest.exploring.opening import take_bearings
from runbox_desktop.sources.playtest.exploring.search import PlaceSearch
from runbox_desktop.sources.playtest.exploring.stepping import SteppedGame

RATE = 20
TILE = 16
PERSONAS = {"explorer": "explore", "completionist": "complete", "masher": "mash"}
WALK = Tape(10, {"right": [Hold(1, 4)]})
_SPEED, _JUMP, _GRAVITY = 4, 13, 2
"""A jump is two tiles high and three wide."""


class TileGame(RunningGame):
    def __init__(self, harness, take, watch):
        self._harness, self._watch = harness, watch
        self.is_closed = self.was_reloaded = False
        self._load(take.tape.first_tick)

    def _load(self, first_tick):
        self._first_tick = first_tick
        self._tiles = {(x, y): tile for y, line in enumerate(self._harness.lines) for x, tile in enumerate(line)}
        self._tick, self._coins, self._held, self._late_error = 0, 0, set(), None
        self._is_through_hole = False
        self._is_map_open = False
        self._bookmarks = []
        self._restart()

    def _restart(self):
        x, y = next(at for at, tile in self._tiles.items() if tile == "S")
        self._x, self._y, self._vy = x * TILE + TILE // 2, y * TILE + TILE - 1, 0

    def _tile(self, x, y):
        return self._tiles.get((x // TILE, y // TILE), " ")

    def play(self, ticks, inputs):
        self.finish()
        rows = []
        for tick in range(self._tick, self._tick + ticks):
            jumps = False
            for change in inputs:
                if change.tick == tick and not self._harness.is_deaf:
                    (self._held.add if change.strength else self._held.discard)(change.name)
                    jumps = jumps or (change.name == "jump" and bool(change.strength))
                    self._use_button(change)
            if not self._is_map_open:
                self._step(jumps)
            if tick >= self._first_tick:
                on_floor = self._tile(self._x, self._y + 1) == "#"
                row = {"hero.x": self._x, "hero.y": self._y, "on_floor": on_floor, "coins": self._coins}
                rows.append(row | self._harness.more_tracks())
        self._tick += ticks
        if not self._harness.hears_errors_late:
            self.finish()
        return Played.model_construct(kind="played", rows=rows, events=[])

    def _use_button(self, change):
        if change.name == "atlas" and change.strength:
            self._is_map_open = not self._is_map_open
        if change.name == "bomb":
            self._touch("E")

    def _step(self, jumps):
        x = self._x + _SPEED * (("right" in self._held) - ("left" in self._held))
        if self._tile(x, self._y) != "#":
            self._x = x
        is_on_floor = self._tile(self._x, self._y + 1) == "#"
        self._vy = -_JUMP if jumps and is_on_floor else min(self._vy + _GRAVITY, TILE - 1)
        if self._tile(self._x, self._y + self._vy) != "#":
            self._y += self._vy
        else:
            if self._vy > 0:
                self._y += TILE - 1 - self._y % TILE
            self._vy = 0
        self._touch(self._tile(self._x, self._y))

    def _touch(self, tile):
        bottom = len(self._harness.lines) * TILE
        if tile == "v":
            self._is_through_hole = True
        if tile == "^" or (self._y > bottom and not self._is_through_hole):
            self._restart()
        elif tile == "$":
            self._coins += 1
            del self._tiles[self._x // TILE, self._y // TILE]
        elif tile == "E":
            self._late_error = ScriptError("It failed.", what="No such coin", where="res://coin.gd:7")
        elif tile == "C":
            raise GameCrash("It ended.")
        while tile == "H":
            self._watch.check_cancelled()

    def remember(self):
        self._bookmarks.append((self._x, self._y, self._vy, self._coins, self._is_through_hole))

    def go_back(self, bookmark):
        """As in an engine, a coin that was taken stays gone."""
        self._x, self._y, self._vy, self._coins, self._is_through_hole = self._bookmarks[bookmark]

    def reload(self, first_tick):
        self._load(first_tick)
        self.was_reloaded = True
        self._harness.leave_over(self)
        return True

    def catch_up(self):
        self.finish()

    def finish(self):
        if self._late_error:
            raise self._late_error

    def play_take(self):
        raise NotImplementedError

    def close(self):
        self.is_closed = True


class TileHarness(Harness):
    can_step = True
    is_deaf = False
    hears_errors_late = False
    more_inputs = ()

    def __init__(self, picture, folder):
        super().__init__("tiles", Game(), folder)
        self.draw(picture)
        self.started = []

    def draw(self, picture):
        self.lines = picture.strip("\n").splitlines()

    def more_tracks(self):
        return {}

    def run(self, take, folder, watch):
        game = TileGame(self, take, watch)
        self.started.append(game)
        return game

    def can_reload(self):
        return True

    def leave_over(self, game):
        """Changes a game that has been reloaded, as what outlasts that would."""

    def input_names(self):
        return ["left", "right", "jump", "pause", *self.more_inputs]

    command = present = check = launch_to_play = by_hand = edits_to = None


def stepped(harness, timeout=600, check_cancelled=lambda: None):
    return SteppedGame(harness, Take("go", {}, "", 1), RATE, timeout, harness.folder, check_cancelled)


def search_of(harness, personas=PERSONAS, seed=1, tape=WALK, **wishes):
    game = stepped(harness)
    bearings = take_bearings(game, {"go": tape}, [], SearchWishes(**wishes))
    return PlaceSearch(game, bearings, {"go": tape}, personas, seed)


class InOrder:
    """An executor with no threads."""

    map = staticmethod(map)
