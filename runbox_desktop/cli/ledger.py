"""The `ledger` command."""

from pathlib import Path

from runbox_desktop.cli.command import Arguments, Commands, add_command


def declare(commands: Commands) -> None:
    ledger = add_command(commands, "ledger", _ledger, "sum up a runs.jsonl ledger of agents' attempts", project=False)
    ledger.add_argument("file", metavar="FILE", type=Path)
    ledger.add_argument("--csv", action="store_true", help="print one row for each entry")


def _ledger(arguments: Arguments) -> None:
    # The ledger's reader would slow the start of every other command.
    from runbox_desktop.cli.ledger_report import print_ledger

    print_ledger(arguments)
