"""Commands for persona playtests."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runbox_desktop.cli.command import Arguments, Commands, add_command, answer, snapshot_of
from runbox_desktop.cli.output import complain, plain, print_json, print_table
from runbox_desktop.cli.progress import progress_bar
from runbox_desktop.cli.record import add_start, harness_and_start
from runbox_desktop.cli.reports import playtest_report, playtest_warnings
from runbox_desktop.cli.signals import interruptible
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import count_of
from runbox_desktop.core.verdicts.verdict import Ruling
from runbox_desktop.games.config.project_file import ProjectFile
from runbox_desktop.games.takes import read_settings
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.agreement import agree_by_typing
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.sources.playtest.config import PlaytestConfig, playable_games
from runbox_desktop.sources.playtest.exploring.budget import SearchBudget
from runbox_desktop.sources.playtest.files import NAME, REPORT_NAME, Finding, ModelUse, Playtest, playtests_folder
from runbox_desktop.sources.playtest.items import PlaytestItem
from runbox_desktop.sources.playtest.personas import BUILT_IN

if TYPE_CHECKING:
    from runbox_desktop.sources.playtest.runner import PlaytestOrder

_RULINGS: dict[str, Ruling | None] = {"confirm": "confirmed", "dismiss": "dismissed", "comment": None, "none": None}
_OF_TURNS = ("--playthroughs", "--max-actions")
_OF_A_SEARCH = ("--max-ticks", "--set", "--from")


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
    parser.add_argument(
        "--strict",
        action="store_true",
        help="exit 1 for a reproduced finding that is not dismissed, or if the game was not played",
    )
    parser.add_argument("--model", metavar="NAME")
    parser.add_argument("--model-url", metavar="URL", help="of an OpenAI-compatible server")
    parser.add_argument("--model-pictures", action="store_true", help="the model takes pictures")
    parser.add_argument("--max-tokens", type=int, metavar="N", help="for the whole playtest; default 200000")
    parser.add_argument("--max-seconds", type=float, metavar="S", help="for a search, default 120; for a model, 1800")
    parser.add_argument("--max-ticks", type=int, metavar="N", help="for a search; the result then repeats for a seed")
    add_start(parser)
    parser.add_argument("--allow-remote", action="store_true", help="the server may be on another computer")
    verify = add_command(commands, "playtest-verify", _verify, "try a playtest's findings on today's build")
    verify.add_argument("folder", type=Path, metavar="DIR")
    finding = add_command(
        commands, "finding", _finding, "confirm, dismiss or comment on a finding; record it, or keep it"
    )
    finding.add_argument("id", metavar="ID")
    finding.add_argument("ruling", choices=[*_RULINGS, "record", "keep"])
    finding.add_argument("--as", dest="name", metavar="SCENARIO", help="the name to keep it under")
    finding.add_argument("--note", metavar="TEXT", help="the comment")


def _personas(arguments: Arguments) -> None:
    file = ProjectFile(Project.at(arguments.root, or_here=True).folder)
    games = [arguments.game] if arguments.game else playable_games(file)
    cast = dict(BUILT_IN)
    for game in games:
        cast |= PlaytestConfig.of(file, game).personas
    if arguments.json:
        fields = {"description", "patience"}
        listed = [
            {"name": name, **each.model_dump(include=fields), "needs_model": each.needs_model}
            for name, each in cast.items()
        ]
        return print_json({"personas": listed})
    rows = [
        (name, str(each.patience), "yes" if each.needs_model else "", each.description) for name, each in cast.items()
    ]
    return print_table(("NAME", "PATIENCE", "MODEL", ""), rows, numeric=(1,))


def _model(arguments: Arguments) -> ModelUse | None:
    if bool(arguments.model) != bool(arguments.model_url):
        raise Refusal("--model and --model-url go together, as in --model NAME --model-url http://localhost:8080/v1.")
    given = {"max_tokens": arguments.max_tokens, "max_seconds": arguments.max_seconds}
    budgets = {name: value for name, value in given.items() if value is not None}
    if not all(0 < each < 1e15 for each in budgets.values()):
        raise Refusal("--max-tokens and --max-seconds take a number above 0.")
    if not arguments.model:
        return None
    return ModelUse(name=arguments.model, url=arguments.model_url, pictures=arguments.model_pictures, **budgets)


def _stored(arguments: Arguments, given: Path) -> tuple[Project, Path, Playtest]:
    """A playtest's folder says which project it is of."""
    folder = given.absolute().parent if given.name == NAME else given.absolute()
    is_in_place = folder.is_dir() and len(folder.parents) > 2 and folder.parent == playtests_folder(folder.parents[2])
    project = Project.at(arguments.root or (folder.parents[2] if is_in_place else None))
    folder = folder if folder.is_dir() else playtests_folder(project.folder) / given.name
    return project, folder, Playtest.at(folder)


def _config(project: Project, game: str) -> PlaytestConfig:
    config = PlaytestConfig.of(ProjectFile(project.folder), game)
    agree_by_typing(project, game, config.purpose, config.started)
    return config


def _given(arguments: Arguments, *flags: str) -> str | None:
    """The first of these flags that was given."""
    names = {flag: "origin" if flag == "--from" else flag[2:].replace("-", "_") for flag in flags}
    return next((flag for flag, name in names.items() if getattr(arguments, name) not in (None, [])), None)


def _order(arguments: Arguments, config: PlaytestConfig, model: ModelUse | None) -> "PlaytestOrder":
    from runbox_desktop.sources.playtest.runner import PlaytestOrder

    names = arguments.personas.replace(",", " ").split()
    seed = arguments.seed or "1"
    seed = int(seed) if re.fullmatch(r"0|[1-9]\d{0,17}", seed) else " ".join(plain(seed).split())
    order = PlaytestOrder(names, arguments.playthroughs, seed, arguments.max_actions, model)
    if config.driver:
        if flag := _given(arguments, *_OF_A_SEARCH):
            raise Refusal(
                f"{flag} is for a game that is searched tick by tick, and this one has a driver. Leave it out."
            )
        if arguments.max_seconds and not model:
            complain("--max-seconds limits only a model in this game. For less, give --playthroughs or --max-actions.")
        return order
    if flag := _given(arguments, *_OF_TURNS, "--model"):
        raise Refusal(f"{flag} is for a game with a driver. This one is searched, for --max-seconds or --max-ticks.")
    budget = SearchBudget.of(arguments.max_seconds, arguments.max_ticks)
    _, harness, start = harness_and_start(arguments)
    return order._replace(budget=budget, start=start, changes=read_settings(harness.game, arguments.set))


def _playtest(arguments: Arguments) -> int:
    from runbox_desktop.services import playtesting
    from runbox_desktop.sources.playtest.model.server import is_local, what_is_sent
    from runbox_desktop.sources.playtest.proof.honesty import NOT_PLAYED

    model = _model(arguments)
    game = arguments.game
    folder = None
    if arguments.resume:
        if model or arguments.personas or arguments.seed or _given(arguments, *_OF_TURNS, *_OF_A_SEARCH):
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
            folder = playtesting.begin(project, game, config, _order(arguments, config, model), check_cancelled)
        try:
            playtest = playtesting.play(project, folder, config, check_cancelled, progress, _tell_of)
        except KeyboardInterrupt:
            complain(f"runbox: Stopped. To go on: runbox playtest --resume {folder}")
            raise
    report = playtest_report(folder, playtest, ProjectSnapshot.of(project).verdicts)
    _print(arguments, report)
    real = any(each["status"] == "reproduced" and each["ruling"] != "dismissed" for each in report["findings"])
    was_not_played = any(code in playtest.warnings for code in NOT_PLAYED)
    return 1 if playtest.remarks or (arguments.strict and (real or was_not_played)) else 0


def _tell_of(finding: Finding) -> None:
    unit = "tick" if finding.scenario else "step"
    complain(plain(f"runbox: {finding.playthrough}, {unit} {finding.step}: {finding.kind}: {finding.title}"))


def _print(arguments: Arguments, report: dict[str, Any]) -> None:
    for remark in report["remarks"]:
        complain(f"runbox: {remark}")
    for warning in report["warnings"]:
        complain(f"runbox: {warning['message']}")
    if arguments.json:
        return print_json(report)
    for each in report["findings"]:
        print(plain(f"{each['id']}  {each['kind']}, {each['ruling'] or each['status']}: {each['title']}"))
        start = f"from {each['scenario']}" if each["tape"] else f"seed {each['seed']}"
        print(plain(f"    {start}: {'; '.join(each['repro'])}"[:400]))
    tokens = f" The model used {report['tokens']:,} tokens." if report["tokens"] else ""
    played = count_of(len(report["playthroughs"]), "playthrough")
    if search := report["search"]:
        played = f"{count_of(search['places'], 'place')} and {count_of(search['ticks'], 'tick')}"
    found = f"{count_of(len(report['findings']), 'finding')} in {played}"
    return print(plain(f"{found}.{tokens} See {Path(report['playtest_dir'], REPORT_NAME)}"))


def _verify(arguments: Arguments) -> int:
    from runbox_desktop.services import playtesting

    project, folder, playtest = _stored(arguments, arguments.folder)
    with interruptible() as check_cancelled, progress_bar("Replaying") as progress:
        findings = playtesting.verify(project, folder, _config(project, playtest.game), check_cancelled, progress)
    warnings = playtest_warnings(Playtest.at(folder))
    for warning in warnings:
        complain(f"runbox: {warning['message']}")
    if arguments.json:
        print_json({"findings": [{"id": each.id, "state": each.verified} for each in findings], "warnings": warnings})
    else:
        print_table(("ID", "STATE", "FINDING"), [(each.id, each.verified or "", each.title) for each in findings])
    return int(any(each.verified == "still-there" for each in findings))


def _finding(arguments: Arguments) -> None:
    from runbox_desktop.services import playtesting

    snapshot = snapshot_of(arguments, verdicts=True)
    items = [each for each in snapshot.catalog.runs.values() if isinstance(each, PlaytestItem)]
    items.sort(key=lambda each: each.run_at)
    known = {each.id: (item, each) for item in items for each in item.playtest.findings}
    if arguments.id not in known:
        raise Refusal(f"No playtest has the finding “{arguments.id}”. Give an id from `runbox playtest`.")
    item, finding = known[arguments.id]
    if arguments.name is not None and arguments.ruling != "keep":
        raise Refusal("--as names the scenario that keep makes. Leave it out.")
    if arguments.ruling not in _RULINGS:
        return _use_tape(arguments, snapshot.project, item, finding)
    has_note = arguments.note is not None
    if (arguments.ruling == "comment" and not has_note) or (arguments.ruling == "none" and has_note):
        raise Refusal("comment needs --note, and none takes no note.")
    verdict = playtesting.rule(snapshot.judge, item.playtest.game, finding, _RULINGS[arguments.ruling], arguments.note)
    ruling, comment = snapshot.judge.read().ruling_on(verdict.finding.key)
    fields = {"id": arguments.id, "ruling": ruling, "comment": comment or None}
    return answer(arguments, fields, f"Saved: {verdict.summary}.")


def _use_tape(arguments: Arguments, project: Project, item: PlaytestItem, finding: Finding) -> None:
    """Records the finding, or keeps it as a scenario, as the newest playtest that has it met it."""
    from runbox_desktop.services.exploring.findings import keep_finding, record_finding, usual_name

    if arguments.note is not None:
        raise Refusal(f"{arguments.ruling} takes no note. Leave --note out.")
    if finding.scenario is None:
        raise Refusal(f"The finding {finding.id} has no tape, as its game has a driver. Its replay is in the window.")
    game, folder = item.playtest.game, Path(item.folder)
    config = _config(project, game)
    with interruptible() as check_cancelled:
        if arguments.ruling == "keep":
            name = arguments.name or usual_name(finding)
            tape = keep_finding(project, folder, finding, config, name, check_cancelled)
            fields = {"id": finding.id, "scenario": name, "tape": str(tape.absolute())}
            return answer(arguments, fields, f"Kept as the scenario {name}. Once it is fixed, record and approve it.")
        shown = record_finding(project, folder, finding, config, settings.load().game(project, game), check_cancelled)
    for remark in shown.remarks:
        complain(f"runbox: {remark}")
    fields = {"id": finding.id, "run": shown.run.key, "tick": shown.tick, "still_there": shown.is_there}
    state = "" if shown.is_there else "This build does not show it. "
    return answer(arguments, fields, f"{state}To see it: runbox open --b {shown.run.key} --tick {shown.tick}")
