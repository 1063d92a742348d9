"""Playtests, for every front end. The command is always that of today's runbox.toml, never one that was stored."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.standing import Verdicts
from runbox_desktop.core.verdict import Ruling, Verdict
from runbox_desktop.services.judging import Judge
from runbox_desktop.services.project import Project
from runbox_desktop.sources.playtest import runner
from runbox_desktop.sources.playtest.config import PlaytestConfig
from runbox_desktop.sources.playtest.files import REPORT_NAME, Finding, ModelUse, Playtest, read_steps
from runbox_desktop.sources.playtest.game import PlayedGame
from runbox_desktop.sources.playtest.items import AGAIN, PlaytestItem, PlaythroughItem, judged_as, playthrough_key
from runbox_desktop.sources.playtest.model_server import is_local, what_is_sent
from runbox_desktop.sources.playtest.replaying import Replayer
from runbox_desktop.sources.playtest.report import report_of
from runbox_desktop.sources.playtest.runner import Order
from runbox_desktop.system.documents import writing_in
from runbox_desktop.system.files import write_text

Check = Callable[[], None]


def check_model(model: ModelUse | None, *, allow_remote: bool) -> None:
    if model and not is_local(model.url) and not allow_remote:
        raise Refusal(
            f"That model server is not on this computer. {what_is_sent(model)} To allow that, add --allow-remote."
        )


def begin(project: Project, name: str, config: PlaytestConfig, order: Order, check_cancelled: Check) -> Path:
    playtest = runner.plan(name, config, order)
    with closing(PlayedGame(config, project.folder, check_cancelled)) as game:
        return runner.begin(project.folder, playtest, game)


def play(
    project: Project, folder: Path, config: PlaytestConfig, check_cancelled: Check, progress: Callable[[float], None]
) -> Playtest:
    with _opened(project, folder, config, check_cancelled) as (playtest, game):
        runner.Runner(folder, playtest, game, progress).play()
    return playtest


def verify(
    project: Project, folder: Path, config: PlaytestConfig, check_cancelled: Check, progress: Callable[[float], None]
) -> list[Finding]:
    with _opened(project, folder, config, check_cancelled) as (playtest, game):
        return runner.verify(playtest, game, progress)


def play_again(project: Project, item: PlaythroughItem, config: PlaytestConfig, check_cancelled: Check) -> str:
    """On today's build. Returns the key of what that gave."""
    folder, name = Path(item.folder), item.name.removesuffix(AGAIN)
    actions = [step.action or "" for step in read_steps(folder, name)[1:] if not step.missed]
    with writing_in(folder), closing(PlayedGame(config, project.folder, check_cancelled)) as game:
        runner.replay_into(folder, name + AGAIN, Replayer(game, item.entry.seed, item.entry.persona), actions)
    return playthrough_key(folder, name + AGAIN)


def rule(judge: Judge, game: str, finding: Finding, ruling: Ruling | None, comment: str | None = None) -> Verdict:
    """With neither, it takes the ruling off."""
    return judge.add(kind="finding", runs=(judged_as(game, finding),), ruling=ruling, note=comment)


def write_report(project: Project, folder: Path, playtest: Playtest) -> Path:
    verdicts = Verdicts()
    with suppress(Refusal):
        verdicts = Judge(project, "command line").read()
    with writing_in(folder):
        write_text(folder / REPORT_NAME, report_of(PlaytestItem.of(folder, playtest, running=False), verdicts))
    return folder / REPORT_NAME


@contextmanager
def _opened(
    project: Project, folder: Path, config: PlaytestConfig, check_cancelled: Check
) -> Iterator[tuple[Playtest, PlayedGame]]:
    with runner.working_on(folder) as playtest, closing(PlayedGame(config, project.folder, check_cancelled)) as game:
        try:
            yield playtest, game
        finally:
            write_report(project, folder, playtest)
