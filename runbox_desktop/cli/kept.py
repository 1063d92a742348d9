"""The `kept` commands."""

from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, answer, snapshot_of
from runbox_desktop.cli.output import print_json, print_table
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.text import count_of
from runbox_desktop.core.verdicts.verdict import Judged
from runbox_desktop.presentation.numbers import megabytes
from runbox_desktop.sources.runs.kept import KeptStore


def declare(commands: Commands) -> None:
    summary = "list or free the copies of liked and pinned runs"
    group = commands.add_parser("kept", help=summary).add_subparsers(metavar="COMMAND", required=True)
    add_command(group, "list", _list, "list the kept runs and the space that they use")
    add_command(group, "free", _free, "delete a kept copy; its verdicts stay").add_argument(
        "run", metavar="RUN", help=RUN_HELP
    )


def _list(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments)
    rows = [(snapshot.verdicts.key_of(Judged.of(run)), run.label, size) for run, size, _ in snapshot.kept.copies]
    if arguments.json:
        print_json(
            {
                "kept": [{"key": key, "label": label, "bytes": size} for key, label, size in rows],
                "bytes": snapshot.kept.size,
            }
        )
        return
    if rows:
        print_table(
            ("KEY", "LABEL", "SIZE"), [(key, label, megabytes(size)) for key, label, size in rows], numeric=(2,)
        )
    folder = KeptStore(snapshot.project.id).folder
    print(f"{count_of(len(rows), 'kept run')}, {megabytes(snapshot.kept.size)}, in {folder}")


def _free(arguments: Arguments) -> None:
    snapshot = snapshot_of(arguments)
    run = snapshot.catalog.find(arguments.run)
    copy = snapshot.kept.copy_of(run)
    if copy is None:
        raise Refusal(f"There is no kept copy of “{run.label}”. `runbox kept list` shows those that there are.")
    KeptStore(snapshot.project.id).free([run], snapshot.verdicts.latest_time)
    answer(arguments, {"key": run.key, "bytes": copy.size}, f"Freed {megabytes(copy.size)}: “{run.label}”.")
