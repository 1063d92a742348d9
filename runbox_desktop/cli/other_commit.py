"""`record --at`."""

from runbox_desktop.cli.command import Arguments
from runbox_desktop.cli.progress import counting_into, progress_bar
from runbox_desktop.cli.signals import interruptible
from runbox_desktop.games.checkout import find_commit
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.takes import read_settings
from runbox_desktop.services.commits.plan import plan_for
from runbox_desktop.services.commits.recording import CommitOrder, record_at
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.agreement import agree_by_typing, check_on_behalf
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.recording.batch import Progress, RecordedBatch


def record_other_commit(arguments: Arguments, project: Project, harness: Harness) -> RecordedBatch:
    scenarios = list(dict.fromkeys(arguments.scenarios or harness.scenarios()))
    origin = ProjectSnapshot.of(project).catalog.find(arguments.origin) if arguments.origin else None
    order = CommitOrder(scenarios, read_settings(harness.game, arguments.set), arguments.label, origin)
    for scenario in scenarios:
        check_on_behalf(project, harness, harness.start(origin).take(scenario, order.changes, order.label))
    plan = plan_for(harness, find_commit(project.folder, arguments.at))
    agree_by_typing(project, harness.name, plan.purpose, plan.command)
    with interruptible() as check_cancelled, progress_bar("Recording") as bar:
        count = counting_into(bar, len(scenarios))
        setting = settings.load().game(project, harness.name)
        return record_at(project, plan, order, setting, Progress(check_cancelled, ended=count), arguments.jobs or 1)
