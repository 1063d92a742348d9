"""The `kept` commands."""

from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, answer, review_of
from runbox_desktop.cli.output import print_json, print_table
from runbox_desktop.core.display import count_of, megabytes
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.verdict import Judged
from runbox_desktop.runs.kept import Shelf


def declare(commands: Commands) -> None:
    summary = "list or free the copies of liked and pinned runs"
    group = commands.add_parser("kept", help=summary).add_subparsers(metavar="COMMAND", required=True)
    add_command(group, "list", _list, "list the kept runs and the space that they use")
    add_command(group, "free", _free, "delete a kept copy; its verdicts stay").add_argument(
        "run", metavar="RUN", help=RUN_HELP
    )


def _list(arguments: Arguments) -> None:
    review = review_of(arguments)
    rows = [(review.verdicts.key_of(Judged.of(run)), run.label, size) for run, size, _ in review.kept.copies]
    if arguments.json:
        print_json(
            {
                "kept": [{"key": key, "label": label, "bytes": size} for key, label, size in rows],
                "bytes": review.kept.size,
            }
        )
        return
    if rows:
        print_table(
            ("KEY", "LABEL", "SIZE"), [(key, label, megabytes(size)) for key, label, size in rows], numeric=(2,)
        )
    print(f"{count_of(len(rows), 'kept run')}, {megabytes(review.kept.size)}, in {Shelf(review.project.id).folder}")


def _free(arguments: Arguments) -> None:
    review = review_of(arguments)
    run = review.catalog.find(arguments.run)
    copy = review.kept.copy_of(run)
    if copy is None:
        raise Refusal(f"There is no kept copy of “{run.label}”. `runbox kept list` shows those that there are.")
    Shelf(review.project.id).free([run], review.verdicts.latest_time)
    answer(arguments, {"key": run.key, "bytes": copy.size}, f"Freed {megabytes(copy.size)}: “{run.label}”.")
