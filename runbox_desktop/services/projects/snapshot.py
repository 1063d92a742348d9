"""A project as it stands now, read once: what a command works on."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from runbox_desktop.core.comparing.comparison import Comparison, measure_cautions
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import RunWarning
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.timing.placing import GameSetting
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.services.comparing.measuring import Measurer, file_problems
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.contents import Contents, live_output
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.relinking import follow_links
from runbox_desktop.services.verdicts.judging import Judge
from runbox_desktop.services.verdicts.keeping import Keeper
from runbox_desktop.services.verdicts.runbox_marks import import_runbox_marks
from runbox_desktop.sources.runs.kept import Kept, KeptStore
from runbox_desktop.sources.table import read_sources

if TYPE_CHECKING:
    from runbox_desktop.core.tracks.tracks import TrackDivergence


@dataclass(frozen=True)
class ProjectSnapshot:
    project: Project
    live: Catalog
    kept: Kept
    output: Catalog
    catalog: Catalog
    judge: Judge
    verdicts: Verdicts
    measurer: Measurer
    store_fault: Refusal | None = None

    @classmethod
    def of(cls, project: Project) -> "ProjectSnapshot":
        # A store that can't be read is reported below.
        with suppress(Refusal):
            follow_links(project)
        found = read_sources(project)
        live = live_output(found)
        kept = KeptStore(project.id).read()
        measurer = Measurer(ProjectFile(None if project.is_ledger else project.folder))
        contents = Contents.of(found, kept, *file_problems(measurer.file))
        judge = Judge(project, "command line", contents.owners)
        try:
            if problem := import_runbox_marks(judge, live):
                contents = Contents.of(found, kept, problem, *file_problems(measurer.file))
            return cls(project, live, kept, contents.output, contents.catalog, judge, judge.read(), measurer)
        except Refusal as fault:
            return cls(project, live, kept, contents.output, contents.catalog, judge, Verdicts(), measurer, fault)

    @cached_property
    def predecessors(self) -> dict[str, Item]:
        return self.catalog.predecessors()

    @cached_property
    def settings(self) -> settings.Settings:
        return settings.load()

    def setting(self, game: str) -> GameSetting:
        return self.settings.game(self.project, game)

    def compare(self, a: str, b: str) -> Comparison:
        """Compare the runs that have these names."""
        first, second = self.catalog.find(a), self.catalog.find(b)
        comparison = Comparison.of(first, second, self.setting(first.game).ignore_fields)
        return comparison.with_measures(self.measurer.of(first), self.measurer.of(second))

    def track_divergence(self, comparison: Comparison) -> "TrackDivergence | None":
        a, b = self.measurer.tracks(comparison.a), self.measurer.tracks(comparison.b)
        if a is None or b is None:
            return None
        from runbox_desktop.core.tracks.tracks import TrackDivergence, first_differences

        return TrackDivergence.among(first_differences(a, b, 0, comparison.ignored_fields))

    def keep(self) -> list[Refusal]:
        """Copy the runs that are now to be kept. Call this after giving a verdict."""
        return Keeper(KeptStore(self.project.id)).keep(self.live, self.judge.read(), self.kept).refusals

    def warnings(self, run: Item) -> tuple[RunWarning, ...]:
        """The warnings that are known without opening the clip."""
        return run.warnings + self.verdicts.warnings_for(run) + measure_cautions(self.predecessors.get(run.key), run)

    def timebase(self, run: Item) -> Timebase:
        """This opens the clip and the tracks. One that can't be read is a warning, and counts as missing."""
        # PyAV takes longer to load than most commands take to run.
        from runbox_desktop.media.container import BrokenClip
        from runbox_desktop.media.footage import timebase_of
        from runbox_desktop.media.probe import probe

        setting = self.setting(run.game)
        try:
            timebase = timebase_of(run, probe(run.clip.path) if run.clip else None, setting)
        except BrokenClip as error:
            timebase = Timebase.of(run, None, setting).with_warnings([RunWarning("clip-unreadable", error.cause)])
        return timebase.with_warnings(self.measurer.warnings(run))
