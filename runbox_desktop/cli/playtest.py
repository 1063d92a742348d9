"""Commands for persona playtests."""

import re
from pathlib import Path
from typing import Any

from runbox_desktop.cli.command import Arguments, Commands, add_command, answer, snapshot_of
from runbox_desktop.cli.output import complain, plain, print_json, print_table
from runbox_desktop.cli.progress import progress_bar
from runbox_desktop.cli.reports import playtest_report
from runbox_desktop.cli.signals import interruptible
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import count_of
from runbox_desktop.core.verdict import Ruling
from runbox_desktop.recording.project_file import ProjectFile
from runbox_desktop.services.agreement import agree_by_typing
from runbox_desktop.services.project import Project
from runbox_desktop.services.snapshot import ProjectSnapshot
from runbox_desktop.sources.playtest.config import PlaytestConfig, playable_games
from runbox_desktop.sources.playtest.files import NAME, REPORT_NAME, Finding, ModelUse, Playtest, playtests_folder
from runbox_desktop.sources.playtest.items import PlaytestItem
from runbox_desktop.sources.playtest.personas import BUILT_IN

_RULINGS: dict[str, Ruling | None] = {"confirm": "confirmed", "dismiss": "dismissed", "comment": None, "none": None}


def declare(commands: Commands) -> None:
    personas = add_command(commands, "personas", _personas, "list who can play a playtest")
    personas.add_argument("game", metavar="GAME", nargs="?", help="default: with every game's own")
    parser = add_command(commands, "playtest", _playtest, "have personas play a game, and prove what they run into")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("game", metavar="GAME", nargs="?", help="a game of runbox.toml")
    what.add_argument("--resume", type=Path, metavar="DIR", help="go on with this playtest")
    parser.add_argument("--personas", default="", metavar="A,B", help="default: explorer, completionist and masher")
    parser.add_argument("--playthroughs", type=int, metavar="N", help="for each persona")
    parser.add_argument("--seed", metavar="S")
    parser.add_argument("--max-actions", type=int, metavar="N", help="in place of each persona's patience")
    parser.add_argument("--strict", action="store_true", help="exit 1 for a reproduced finding that is not dismissed")
    parser.add_argument("--model", metavar="NAME")
    parser.add_argument("--model-url", metavar="URL", help="of an OpenAI-compatible server")
    parser.add_argument("--model-pictures", action="store_true", help="the model takes pictures")
    parser.add_argument("--max-tokens", type=int, metavar="N", help="for the whole playtest; default 200000")
    parser.add_argument("--max-seconds", type=float, metavar="S", help="that a model may play; default 1800")
    parser.add_argument("--allow-remote", action="store_true", help="the server may be on another computer")
    verify = add_command(commands, "playtest-verify", _verify, "try a playtest's findings on today's build")
    verify.add_argument("folder", type=Path, metavar="DIR")
    finding = add_command(commands, "finding", _finding, "confirm, dismiss or comment on a finding")
    finding.add_argument("id", metavar="ID")
    finding.add_argument("ruling", choices=_RULINGS)
    finding.add_argument("--note", metavar="TEXT", help="the comment")


def _personas(arguments: Arguments) -> None:
    file, cast = ProjectFile(Project.at(arguments.root, or_here=True).folder), dict(BUILT_IN)
    for game in [arguments.game] if arguments.game else playable_games(file):
        cast |= PlaytestConfig.of(file, game).personas
    if arguments.json:
        fields = {"description", "patience"}
        listed = [
            {"name": name, **each.model_dump(include=fields), "needs_model": each.needs_model}
            for name, each in cast.items()
        ]
        return print_json({"personas": listed})
    rows = [(name, str(each.patience), "yes" * each.needs_model, each.description) for name, each in cast.items()]
    return print_table(("NAME", "PATIENCE", "MODEL", ""), rows, numeric=(1,))


def _model(arguments: Arguments) -> ModelUse | None:
    if bool(arguments.model) != bool(arguments.model_url):
        raise Refusal("--model and --model-url go together, as in --model NAME --model-url http://localhost:8080/v1.")
    budgets = {name: value for name in ("max_tokens", "max_seconds") if (value := getattr(arguments, name)) is not None}
    if not all(0 < each < 1e15 for each in budgets.values()):
        raise Refusal("--max-tokens and --max-seconds take a number above 0.")
    return arguments.model and ModelUse(
        name=arguments.model, url=arguments.model_url, pictures=arguments.model_pictures, **budgets
    )


def _stored(arguments: Arguments, given: Path) -> tuple[Project, Path, Playtest]:
    """A playtest's folder says which project it is of."""
    folder = given.absolute().parent if given.name == NAME else given.absolute()
    is_in_place = folder.is_dir() and len(folder.parents) > 2 and folder.parent == playtests_folder(folder.parents[2])
    project = Project.at(arguments.root or (folder.parents[2] if is_in_place else None))
    folder = folder if folder.is_dir() else playtests_folder(project.folder) / given.name
    return project, folder, Playtest.at(folder)


def _config(project: Project, game: str) -> PlaytestConfig:
    config = PlaytestConfig.of(ProjectFile(project.folder), game)
    agree_by_typing(project, game, "playtest", config.started)
    return config


def _playtest(arguments: Arguments) -> int:
    from runbox_desktop.services import playtesting
    from runbox_desktop.sources.playtest.model_server import is_local, what_is_sent
    from runbox_desktop.sources.playtest.runner import Order

    model, folder, game = _model(arguments), None, arguments.game
    if arguments.resume:
        if model or arguments.personas or arguments.seed or arguments.playthroughs or arguments.max_actions:
            raise Refusal("A playtest is resumed as it was begun. Leave its other options out, or start a new one.")
        project, folder, stored = _stored(arguments, arguments.resume)
        model, game = stored.model, stored.game
    else:
        project = Project.at(arguments.root, or_here=True)
    playtesting.check_model(model, allow_remote=arguments.allow_remote)
    if model and not is_local(model.url):
        complain(f"runbox: {what_is_sent(model)}")
    config = _config(project, game)
    with interruptible() as check_cancelled, progress_bar("Playing") as progress:
        if folder is None:
            names, seed = arguments.personas.replace(",", " ").split(), arguments.seed or "1"
            seed = int(seed) if re.fullmatch(r"0|[1-9]\d{0,17}", seed) else " ".join(plain(seed).split())
            order = Order(names, arguments.playthroughs, seed, arguments.max_actions, model)
            folder = playtesting.begin(project, game, config, order, check_cancelled)
        try:
            playtest = playtesting.play(project, folder, config, check_cancelled, progress)
        except KeyboardInterrupt:
            complain(f"runbox: Stopped. To go on: runbox playtest --resume {folder}")
            raise
    report = playtest_report(folder, playtest, ProjectSnapshot.of(project).verdicts)
    _print(arguments, report)
    real = any(each["status"] == "reproduced" and each["ruling"] != "dismissed" for each in report["findings"])
    return int(bool(playtest.remarks) or (arguments.strict and real))


def _print(arguments: Arguments, report: dict[str, Any]) -> None:
    for remark in report["remarks"]:
        complain(f"runbox: {remark}")
    if arguments.json:
        return print_json(report)
    for each in report["findings"]:
        print(plain(f"{each['id']}  {each['kind']}, {each['ruling'] or each['status']}: {each['title']}"))
        print(plain(f"    seed {each['seed']}: {'; '.join(each['repro'])}"[:400]))
    tokens = f" The model used {report['tokens']:,} tokens." if report["tokens"] else ""
    found = f"{count_of(len(report['findings']), 'finding')} in {count_of(len(report['playthroughs']), 'playthrough')}"
    return print(plain(f"{found}.{tokens} See {Path(report['playtest_dir'], REPORT_NAME)}"))


def _verify(arguments: Arguments) -> int:
    from runbox_desktop.services import playtesting

    project, folder, playtest = _stored(arguments, arguments.folder)
    with interruptible() as check_cancelled, progress_bar("Replaying") as progress:
        findings = playtesting.verify(project, folder, _config(project, playtest.game), check_cancelled, progress)
    if arguments.json:
        print_json({"findings": [{"id": each.id, "state": each.verified} for each in findings]})
    else:
        print_table(("ID", "STATE", "FINDING"), [(each.id, each.verified or "", each.title) for each in findings])
    return int(any(each.verified == "still-there" for each in findings))


def _finding(arguments: Arguments) -> None:
    from runbox_desktop.services import playtesting

    snapshot = snapshot_of(arguments, verdicts=True)
    playtests = (each.playtest for each in snapshot.catalog.runs.values() if isinstance(each, PlaytestItem))
    known: dict[str, tuple[str, Finding]] = {
        each.id: (whole.game, each) for whole in playtests for each in whole.findings
    }
    if arguments.id not in known:
        raise Refusal(f"No playtest has the finding “{arguments.id}”. Give an id from `runbox playtest`.")
    if (arguments.ruling, arguments.note is None) in (("comment", True), ("none", False)):
        raise Refusal("comment needs --note, and none takes no note.")
    verdict = playtesting.rule(snapshot.judge, *known[arguments.id], _RULINGS[arguments.ruling], arguments.note)
    ruling, comment = snapshot.judge.read().ruling_on(verdict.runs[0].key)
    answer(arguments, {"id": arguments.id, "ruling": ruling, "comment": comment or None}, f"Saved: {verdict.summary}.")
