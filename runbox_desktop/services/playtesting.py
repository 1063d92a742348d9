"""Playtests, for every front end. The command is always that of today's runbox.toml, never one that was stored."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import FindingVerdict, Ruling
from runbox_desktop.services.exploring.playtests import begin_search, draw_map, ready_again
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.verdicts.judging import Judge
from runbox_desktop.sources.playtest import runner
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.drivers.game import PlayedGame
from runbox_desktop.sources.playtest.exploring.runner import SearchRunner, verify_taped
from runbox_desktop.sources.playtest.files import REPORT_NAME, Finding, ModelUse, Playtest, read_steps
from runbox_desktop.sources.playtest.items import AGAIN, PlaytestItem, PlaythroughItem, judged_as, playthrough_key
from runbox_desktop.sources.playtest.model.server import is_local, what_is_sent
from runbox_desktop.sources.playtest.proof import verifying
from runbox_desktop.sources.playtest.proof.findings import replay_into
from runbox_desktop.sources.playtest.proof.replaying import Replayer
from runbox_desktop.sources.playtest.report import report_of
from runbox_desktop.sources.playtest.runner import PlaytestOrder
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import write_text

CheckCancelled = Callable[[], None]


def check_model(model: ModelUse | None, *, allow_remote: bool) -> None:
    if model and not is_local(model.url) and not allow_remote:
        raise Refusal(
            f"That model server is not on this computer. {what_is_sent(model)} To allow that, add --allow-remote."
        )


def begin(
    project: Project, name: str, config: PlaytestConfig, order: PlaytestOrder, check_cancelled: CheckCancelled
) -> Path:
    if config.driver is None:
        return begin_search(project, name, config, order, check_cancelled)
    playtest = runner.plan(name, config, order)
    with closing(PlayedGame(config, project.folder, check_cancelled)) as game:
        return runner.begin(project.folder, playtest, game)


def play(
    project: Project,
    folder: Path,
    config: PlaytestConfig,
    check_cancelled: CheckCancelled,
    progress: Callable[[float], None],
    on_met: Callable[[Finding], None] = lambda finding: None,
) -> Playtest:
    """`on_met` is given each new finding as soon as it is met. By then it is in the report."""
    with _opened(project, folder) as playtest:

        def met(finding: Finding) -> None:
            write_report(project, folder, playtest)
            on_met(finding)

        if playtest.search or config.driver is None:
            ready = ready_again(project, playtest, config, check_cancelled)
            SearchRunner(folder, playtest, ready, progress, met).play(config.shrink_seconds)
        else:
            with closing(PlayedGame(config, project.folder, check_cancelled)) as game:
                runner.Runner(folder, playtest, game, progress, met).play()
    return playtest


def verify(
    project: Project,
    folder: Path,
    config: PlaytestConfig,
    check_cancelled: CheckCancelled,
    progress: Callable[[float], None],
) -> list[Finding]:
    with _opened(project, folder) as playtest:
        if playtest.search or config.driver is None:
            return verify_taped(folder, playtest, ready_again(project, playtest, config, check_cancelled), progress)
        with closing(PlayedGame(config, project.folder, check_cancelled)) as game:
            return verifying.verify(folder, playtest, game, progress)


def play_again(project: Project, item: PlaythroughItem, config: PlaytestConfig, check_cancelled: CheckCancelled) -> str:
    """On today's build. Returns the key of what that gave."""
    if config.driver is None:
        raise Refusal(f"{item.played} has no “driver” any more, so its playthroughs can't be played again.")
    folder, name = Path(item.folder), item.name.removesuffix(AGAIN)
    actions = [step.action or "" for step in read_steps(folder, name)[1:] if not step.missed]
    with writing_in(folder), closing(PlayedGame(config, project.folder, check_cancelled)) as game:
        replay_into(folder, name + AGAIN, Replayer(game, item.entry.seed, item.entry.persona), actions)
    return playthrough_key(folder, name + AGAIN)


def rule(
    judge: Judge, game: str, finding: Finding, ruling: Ruling | None, comment: str | None = None
) -> FindingVerdict:
    """With neither, it takes the ruling off."""
    return judge.add(kind="finding", finding=judged_as(game, finding), ruling=ruling, note=comment)


def write_report(project: Project, folder: Path, playtest: Playtest) -> Path:
    verdicts = Verdicts()
    with suppress(Refusal):
        verdicts = Judge(project, "command line").read()
    item = PlaytestItem.of(folder, playtest, running=False)
    with writing_in(folder):
        if item.place_map:
            draw_map(folder, item.place_map)
        write_text(folder / REPORT_NAME, report_of(item, verdicts))
    return folder / REPORT_NAME


@contextmanager
def _opened(project: Project, folder: Path) -> Iterator[Playtest]:
    with runner.working_on(folder) as playtest:
        try:
            yield playtest
        finally:
            write_report(project, folder, playtest)
