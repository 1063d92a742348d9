"""A project as it stands now, read once: what a command works on."""

from dataclasses import dataclass, replace

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.findings import RunWarning
from runbox_desktop.core.run import Run
from runbox_desktop.core.timebase import Timebase
from runbox_desktop.core.verdict import Verdicts
from runbox_desktop.runs.scanner import scan
from runbox_desktop.services import settings
from runbox_desktop.services.judging import Judge
from runbox_desktop.services.project import Project


@dataclass(frozen=True, slots=True)
class Review:
    project: Project
    catalog: Catalog
    judge: Judge
    verdicts: Verdicts
    store_fault: Refusal | None = None

    @classmethod
    def of(cls, project: Project) -> "Review":
        catalog, judge = scan(project.output), Judge(project, "command line")
        try:
            if problem := judge.import_gallery(catalog):
                catalog = catalog.changed({problem.key: problem})
            return cls(project, catalog, judge, judge.read())
        except Refusal as fault:
            return cls(project, catalog, judge, Verdicts(), fault)

    def warnings(self, run: Run) -> tuple[RunWarning, ...]:
        """Those that are known without opening the clip."""
        return run.warnings + self.verdicts.warnings_for(run)

    def timebase(self, run: Run) -> Timebase:
        """This opens the clip. One that can't be read is a warning, and the run counts as having none."""
        # PyAV takes longer to load than most commands take to run.
        from runbox_desktop.media.probe import BrokenClip, probe

        setting = settings.load().game(self.project, run.game)
        try:
            return Timebase.of(run, probe(run.clip.path).timing if run.clip else None, setting)
        except BrokenClip as error:
            return replace(Timebase.of(run, None, setting), warnings=(RunWarning("clip-unreadable", error.cause),))
