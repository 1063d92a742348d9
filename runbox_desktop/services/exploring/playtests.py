"""Beginning the playtest of a game that is searched, and getting that game ready again from what was stored."""

from datetime import UTC, datetime
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.running_game import Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.presentation.map_shapes import map_shapes
from runbox_desktop.presentation.palette import DARK
from runbox_desktop.presentation.place_map import PlaceMap
from runbox_desktop.services.exploring.starting import CheckCancelled, get_ready, jobs_for, stepped_game
from runbox_desktop.services.projects.agreement import check_on_behalf
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.sources.playtest import runner
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.exploring.opening import Bearings, ReadyGame, areas_of
from runbox_desktop.sources.playtest.exploring.places import PlaceGrid
from runbox_desktop.sources.playtest.exploring.pressing import Gamepad
from runbox_desktop.sources.playtest.exploring.record import MAP_PICTURE, SearchRecord
from runbox_desktop.sources.playtest.exploring.runaways import Heading
from runbox_desktop.sources.playtest.exploring.runner import state_of
from runbox_desktop.sources.playtest.files import Playtest
from runbox_desktop.system.files import replacing

_MAP_SIZE = (800, 420)


def begin_search(
    project: Project, name: str, config: PlaytestConfig, order: runner.PlaytestOrder, check_cancelled: CheckCancelled
) -> Path:
    """Makes the playtest's folder, once the game is seen to play."""
    personas = runner.cast_of(name, config, order)
    harness = harness_of(project, ProjectFile(project.folder), name)
    start = order.start or harness.start()
    takes = [start.take(scenario, order.changes) for scenario in harness.scenarios()]
    for take in takes:
        check_on_behalf(project, harness, take)
    ready = get_ready(project, harness, takes, config.wishes, check_cancelled)
    take, grid = ready.game.take, ready.bearings.grid
    search = SearchRecord(
        seed=order.seed,
        budget=order.budget,
        game_seed=take.seed,
        label=take.label if take.tuning else "",
        asked=take.tuning,
        tuning=harness.present() | take.tuning,
        game_state=state_of(harness, ready.tapes),
        areas=areas_of(ready.tapes),
        rate=ready.game.rate,
        axes=grid.axes,
        place_size=grid.size,
        progress=grid.progress,
        inputs=ready.bearings.gamepad.names,
        drift=ready.bearings.drift,
    )
    playtest = Playtest(
        version=1,
        game=name,
        started_at=datetime.now(UTC),
        personas=personas,
        playthroughs=[],
        warnings=ready.bearings.warnings,
        search=search,
    )
    return runner.new_folder(project.folder, playtest)


def take_of(harness: Harness, search: SearchRecord, scenario: str) -> Take:
    """With the playtest's values, as far as the game still has such parameters."""
    label = search.label or harness.start().label
    return Take(scenario, harness.parameters_in(search.asked, label), label, search.game_seed)


def ready_again(
    project: Project, playtest: Playtest, config: PlaytestConfig, check_cancelled: CheckCancelled
) -> ReadyGame:
    """Today's build, with the playtest's values and bearings."""
    search = playtest.search
    if search is None or config.driver is not None:
        raise Refusal(
            f"The “driver” of {playtest.game} has changed since this playtest. Change it back, or start anew."
        )
    harness = harness_of(project, ProjectFile(project.folder), playtest.game)
    takes = [take_of(harness, search, each) for each in search.areas if harness.tape_mark(each)]
    if not takes:
        raise Refusal(f"{playtest.game} has none of this playtest's scenarios any more. Start a new playtest.")
    harness.check(takes[0])
    if harness.question_before_preparing():
        raise Refusal("The game has to be imported before it can be played. Record it once.")
    harness.prepare(Watch(check_cancelled))
    harness.remember_files()
    tapes = {take.scenario: tape for take in takes if (tape := harness.needed_tape(take))}
    bearings = Bearings(
        PlaceGrid(search.axes, search.place_size, search.progress),
        Gamepad.of(search.inputs, list(tapes.values())),
        search.drift and Heading(*search.drift),
        {},
    )
    game = stepped_game(project, harness, takes[0], search.rate, config.timeout, check_cancelled)
    return ReadyGame(game, bearings, tapes, jobs_for(harness))


def draw_map(folder: Path, place_map: PlaceMap) -> None:
    """For the report."""
    # Pillow takes longer to load than most commands take to run.
    from PIL import Image

    from runbox_desktop.export.shape_drawing import draw_shapes

    image = Image.new("RGB", _MAP_SIZE, DARK.panel)
    draw_shapes(image, map_shapes(place_map, None, "a", 0, 0, *_MAP_SIZE))
    path = folder / "pictures" / MAP_PICTURE
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as scratch:
        image.save(scratch, "PNG")
