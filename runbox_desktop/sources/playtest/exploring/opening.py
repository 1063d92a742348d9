"""The few plays before a search: they find the game's scale, and whether a search of it can mean anything."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import some_of
from runbox_desktop.games.config.game import unknown
from runbox_desktop.games.engine import HERO
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.tape_editing import cut_at
from runbox_desktop.sources.playtest.config import SearchWishes
from runbox_desktop.sources.playtest.exploring.places import PlaceGrid, square_size
from runbox_desktop.sources.playtest.exploring.pressing import USUAL_MANNER, Gamepad, inputs_for_play
from runbox_desktop.sources.playtest.exploring.runaways import HANDS_OFF_SECONDS, Heading, runaway_heading
from runbox_desktop.sources.playtest.exploring.stepping import PlayedTape, SteppedGame, TrackRow
from runbox_desktop.sources.playtest.exploring.stoppers import stoppers_of
from runbox_desktop.sources.playtest.proof import honesty


class Bearings(NamedTuple):
    grid: PlaceGrid
    gamepad: Gamepad
    drift: Heading | None
    """The way that the player goes on by itself from the start, as in an endless runner."""
    warnings: dict[str, str]
    """Why the search may not mean what it seems to, by code."""


class ReadyGame(NamedTuple):
    game: SteppedGame
    bearings: Bearings
    tapes: dict[str, Tape]
    """By scenario."""
    jobs: int
    """How many plays to have going at once."""

    @contextmanager
    def pool(self) -> Iterator[Executor]:
        """If the work is given up, the plays that are going end at once."""
        with ThreadPoolExecutor(self.jobs, "search") as pool:
            try:
                yield pool
            except BaseException:
                self.game.abandoned.set()
                raise


def areas_of(tapes: Mapping[str, Tape]) -> dict[str, str]:
    """For each scenario, the first that starts in the same scene."""
    firsts: dict[str | None, str] = {}
    return {name: firsts.setdefault(tape.start.scene if tape.start else None, name) for name, tape in tapes.items()}


def take_bearings(
    game: SteppedGame, tapes: Mapping[str, Tape], points: Sequence[str], wishes: SearchWishes
) -> Bearings:
    """It plays the first scenario. `points` are the tracks that are places in the world."""
    scenario, tape = next(iter(tapes.items()))
    all_tapes = list(tapes.values())
    gamepad = Gamepad.of(wishes.inputs or inputs_for_play(game.harness.input_names(), all_tapes), all_tapes)
    if not (gamepad.controls or gamepad.pointer_at or gamepad.pointer_by):
        name = game.harness.name
        raise Refusal(f'No input of {name} is known. Add inputs = ["jump", …] to [games.{name}.playtest].')
    if not wishes.inputs:
        gamepad = gamepad.without(stoppers_of(game, scenario, tape, gamepad))

    def play_on(tick: int, *, presses: bool) -> PlayedTape:
        end = tick + game.ticks_in(HANDS_OFF_SECONDS)
        own = waiting_on(tape, tick, end)
        if presses:
            own = gamepad.pressed_on(tape, tick, end, USUAL_MANNER, game.rate, Random(0))
        played = game.play(scenario, own, tape.first_tick)
        game.settle_error(scenario, played)
        return played

    taped = game.play(scenario, tape, tape.first_tick)
    pressed = play_on(tape.first_tick, presses=True)
    waited = play_on(tape.first_tick, presses=False)
    grid = _grid_of(game, [taped.rows, pressed.rows], points, wishes)
    warnings = {}
    if not grid.axes:
        warnings["no-player"] = f"No track is the player's position, so there is no map. Add a track called {HERO}."
    if play_on(tape.first_tick, presses=True).rows != pressed.rows:
        cause = game.harness.likely_unsteadiness()
        warning = honesty.does_not_replay("the same input gave other tracks")
        warnings[honesty.DOES_NOT_REPLAY] = f"{warning} The likely cause is {cause}." if cause else warning
    # The tape's first presses may be what starts the game.
    elif (
        pressed.rows == waited.rows
        and play_on(tape.ticks, presses=True).rows == play_on(tape.ticks, presses=False).rows
    ):
        warnings[honesty.INPUT_CHANGED_NOTHING] = (
            f"Pressing {some_of(gamepad.names, 8)} changed no track that waiting would not, so the game was hardly "
            "played. Check the scenario, the tracks, and “inputs” in the playtest table."
        )
    return Bearings(grid, gamepad, runaway_heading(waited, grid, game.rate), warnings)


def waiting_on(tape: Tape, begin: int, end: int) -> Tape:
    """The tape up to `begin`, and then nothing up to `end`."""
    return cut_at(tape, begin)._replace(ticks=end, first_tick=min(tape.first_tick, begin), goal=None)


def _grid_of(
    game: SteppedGame, plays: Sequence[Sequence[TrackRow]], points: Sequence[str], wishes: SearchWishes
) -> PlaceGrid:
    names = list(dict.fromkeys(name for rows in plays for row in rows for name in row))
    for name in wishes.progress:
        if name not in names and name not in game.harness.game.tracks:
            raise unknown("track", name, names, f"“progress” names a track that is not there. {game.harness.name}")
    player = next((each for each in (HERO, *points) if f"{each}.x" in names and f"{each}.y" in names), None)
    # A sprite of a 2D game may show a z now and then, as when it has been destroyed.
    has_depth = all(f"{player}.z" in row for rows in plays for row in rows if f"{player}.x" in row)
    axes = tuple(f"{player}.{axis}" for axis in ("xyz" if has_depth else "xy")) if player else ()
    grid = PlaceGrid(axes, 1, tuple(wishes.progress))
    sizes = (square_size(list(map(grid.position_in, rows)), game.rate) for rows in plays)
    return grid._replace(size=wishes.place_size or next(filter(None, sizes), 1))
