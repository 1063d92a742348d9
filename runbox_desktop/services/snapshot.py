"""A project as it stands now, read once: what a command works on."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.comparison import Comparison, measure_cautions
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.item import Item
from runbox_desktop.core.placing import GameSetting
from runbox_desktop.core.standing import Verdicts
from runbox_desktop.core.timebase import Timebase
from runbox_desktop.services import settings
from runbox_desktop.services.contents import Contents, live_output
from runbox_desktop.services.judging import Judge
from runbox_desktop.services.keeping import Keeper
from runbox_desktop.services.project import Project
from runbox_desktop.services.relinking import follow_links
from runbox_desktop.services.runbox_marks import import_runbox_marks
from runbox_desktop.sources.recordings.kept import Kept, KeptStore
from runbox_desktop.sources.table import followers_of


@dataclass(frozen=True)
class ProjectSnapshot:
    project: Project
    live: Catalog
    kept: Kept
    output: Catalog
    catalog: Catalog
    judge: Judge
    verdicts: Verdicts
    store_fault: Refusal | None = None

    @classmethod
    def of(cls, project: Project) -> "ProjectSnapshot":
        # A store that can't be read is reported below.
        with suppress(Refusal):
            follow_links(project)
        found = {name: follower.read() for name, follower in followers_of(project).items()}
        live, kept = live_output(found), KeptStore(project.id).read()
        contents = Contents.of(found, kept)
        judge = Judge(project, "command line", contents.owners)
        try:
            if problem := import_runbox_marks(judge, live):
                contents = Contents.of(found, kept, problem)
            return cls(project, live, kept, contents.output, contents.catalog, judge, judge.read())
        except Refusal as fault:
            return cls(project, live, kept, contents.output, contents.catalog, judge, Verdicts(), fault)

    @cached_property
    def predecessors(self) -> dict[str, Item]:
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
        return Keeper(KeptStore(self.project.id)).keep(self.live, self.judge.read(), self.kept).refusals

    def warnings(self, run: Item) -> tuple[RunWarning, ...]:
        """Those that are known without opening the clip."""
        return run.warnings + self.verdicts.warnings_for(run) + measure_cautions(self.predecessors.get(run.key), run)

    def timebase(self, run: Item) -> Timebase:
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
