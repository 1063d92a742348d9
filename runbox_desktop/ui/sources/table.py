"""The one table that gives each kind of item its picture, its tabs, its card and its menu."""

from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.sources.ledger.entry import Entry
from runbox_desktop.sources.playtest.items import PlaytestItem, PlaythroughItem
from runbox_desktop.sources.simulation.batch_item import BatchItem
from runbox_desktop.sources.simulation.episode_item import EpisodeItem
from runbox_desktop.ui.dialogs.game import GameDialog
from runbox_desktop.ui.sources.ledger.grid import ActionGrid
from runbox_desktop.ui.sources.ledger.overview import LedgerTabs
from runbox_desktop.ui.sources.playtest.drawings import StepScreen, playtest_drawing
from runbox_desktop.ui.sources.playtest.tabs import PlaytestTabs
from runbox_desktop.ui.sources.runs.card import run_blocks
from runbox_desktop.ui.sources.runs.sketch import Sketch
from runbox_desktop.ui.sources.simulation.drawings import MetricChart, ShareChart
from runbox_desktop.ui.sources.simulation.tabs import BatchTabs
from runbox_desktop.ui.sources.view import KindView

VIEWS: dict[type[Item], KindView] = {
    Run: KindView(
        Sketch,
        card=run_blocks,
        card_column=255,
        menu=(("Game Timing…", lambda session, run, window: GameDialog(session, run.game, window).open()),),
        has_cover=True,
    ),
    Entry: KindView(ActionGrid, LedgerTabs),
    BatchItem: KindView(ShareChart, BatchTabs),
    EpisodeItem: KindView(MetricChart),
    PlaytestItem: KindView(playtest_drawing, PlaytestTabs),
    PlaythroughItem: KindView(StepScreen),
}


def view_of(item: Item) -> KindView:
    return VIEWS[type(item)]
