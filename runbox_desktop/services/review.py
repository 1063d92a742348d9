"""A project as it stands now, read once: what a command works on."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from runbox_desktop.collector import keep_collections_short
from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.comparison import Comparison, measure_cautions
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.placing import GameSetting
from runbox_desktop.core.run import Run
from runbox_desktop.core.standing import Verdicts
from runbox_desktop.core.timebase import Timebase
from runbox_desktop.runs.kept import Kept, Shelf
from runbox_desktop.runs.scanner import scan
from runbox_desktop.services import settings
from runbox_desktop.services.gallery import import_gallery
from runbox_desktop.services.judging import Judge
from runbox_desktop.services.keeping import Keeper
from runbox_desktop.services.project import Project
from runbox_desktop.services.relinking import follow_links


def _read(project: Project) -> Catalog:
    if not project.is_ledger:
        return scan(project.output)
    from runbox_desktop.ledger.reader import read_ledger

    return read_ledger(project.folder)


@dataclass(frozen=True)
class Review:
    project: Project
    live: Catalog
    kept: Kept
    catalog: Catalog
    """The live runs, and the kept ones that are no longer among them."""
    judge: Judge
    verdicts: Verdicts
    store_fault: Refusal | None = None

    @classmethod
    def of(cls, project: Project, *, batches: bool = False) -> "Review":
        keep_collections_short()
        # A store that can't be read is reported below.
        with suppress(Refusal):
            follow_links(project)
        live, kept = _read(project), Shelf(project.id).read()
        catalog, owners = kept.among(live)
        if batches and not project.is_ledger:
            from runbox_desktop.simulation.listing import Listing

            (listing := Listing(project.folder)).refresh()
            catalog = catalog.joined(listing.catalog)
        judge = Judge(project, "command line", owners)
        try:
            if problem := import_gallery(judge, live):
                catalog = catalog.changed({problem.key: problem})
            return cls(project, live, kept, catalog, judge, judge.read())
        except Refusal as fault:
            return cls(project, live, kept, catalog, judge, Verdicts(), fault)

    @cached_property
    def predecessors(self) -> dict[str, Run]:
        return self.catalog.predecessors()

    @cached_property
    def settings(self) -> settings.Settings:
        return settings.load()

    def setting(self, game: str) -> GameSetting:
        return self.settings.game(self.project, game)

    def compare(self, a: str, b: str) -> Comparison:
        """Of the runs with these names."""
        first = self.catalog.find(a)
        return Comparison.of(first, self.catalog.find(b), self.setting(first.game).ignore_fields)

    def keep(self) -> list[Refusal]:
        """Call this after giving a verdict."""
        return Keeper(Shelf(self.project.id)).keep(self.live, self.judge.read(), self.kept).refusals

    def warnings(self, run: Run) -> tuple[RunWarning, ...]:
        """Those that are known without opening the clip."""
        return run.warnings + self.verdicts.warnings_for(run) + measure_cautions(self.predecessors.get(run.key), run)

    def timebase(self, run: Run) -> Timebase:
        """This opens the clip. One that can't be read is a warning, and the run counts as having none."""
        # PyAV takes longer to load than most commands take to run.
        from runbox_desktop.media.container import BrokenClip
        from runbox_desktop.media.footage import timebase_of
        from runbox_desktop.media.probe import probe

        setting = self.setting(run.game)
        try:
            return timebase_of(run, probe(run.clip.path) if run.clip else None, setting)
        except BrokenClip as error:
            return Timebase.of(run, None, setting).with_warnings([RunWarning("clip-unreadable", error.cause)])
