"""The `check` command."""

from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, snapshot_of
from runbox_desktop.cli.output import complain, plain, print_json
from runbox_desktop.cli.progress import progress_bar
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import ADVICE
from runbox_desktop.core.text import count_of


def declare(commands: Commands) -> None:
    check = add_command(commands, "check", _check, "find what is wrong with the runs; exit 1 for errors")
    check.add_argument("runs", metavar="RUN", nargs="*", help=f"check only these: {RUN_HELP}")
    check.add_argument("--strict", action="store_true", help="exit 1 for warnings too, except colours-guessed")


def _check(arguments: Arguments) -> int:
    from runbox_desktop.services.comparing.checking import Checker
    from runbox_desktop.services.setup.measures import lead_advice, old_height_advice

    snapshot = snapshot_of(arguments)
    if not (snapshot.live.runs or snapshot.live.problems):
        complain(f"runbox: There are no runs in {snapshot.project.output}, so nothing was checked.")
    only = {snapshot.catalog.named(name).key for name in arguments.runs} or None
    for key in only or ():
        if key not in snapshot.output.runs and key not in snapshot.output.problems:
            raise Refusal(f"{key} is not a run, so there is nothing to check. `runbox show` describes it.")
    with progress_bar("Checking") as progress:
        findings = Checker().check(snapshot.output, snapshot.verdicts, snapshot.setting, progress, only)
    errors = sum(each.level == "error" for each in findings)
    if arguments.json:
        print_json({"findings": [each._asdict() for each in findings]})
    else:
        for each in findings:
            print(
                plain(f"{each.level} {each.code}: {each.key}"),
                plain(f"  {each.message}"),
                plain(f"  Fix: {each.fix}"),
                sep="\n",
            )
        checked = count_of(len(only or snapshot.live.runs), "run")
        print(f"{checked}: {count_of(errors, 'error')}, {count_of(len(findings) - errors, 'warning')}.")
    for advice in (*old_height_advice(snapshot.measurer.file), *lead_advice(snapshot.measurer, snapshot.live)):
        complain(f"runbox: {advice}")
    fails_strictly = arguments.strict and any(each.code not in ADVICE for each in findings)
    return 1 if errors or fails_strictly else 0
