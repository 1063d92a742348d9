"""The `ledger` command."""

import csv
import sys
from pathlib import Path

from runbox_desktop.cli.command import Arguments, Commands, add_command
from runbox_desktop.cli.output import complain, plain, print_json, print_table
from runbox_desktop.cli.reports import Json
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import Problem
from runbox_desktop.core.timestamps import iso
from runbox_desktop.export.sheet import text_cell
from runbox_desktop.services.projects.project import LEDGER_NAME
from runbox_desktop.sources.ledger.bank import SETUP_HEAD, Setup, Totals, by_setup, setup_cells
from runbox_desktop.sources.ledger.entry import Entry
from runbox_desktop.sources.ledger.reader import entries_of, line_of, read_ledger

_CSV_HEAD = (
    *("line", "run_id", "game", "tier", "started_at", "model", "version", "effort", "levels", "win", "full_solve"),
    *("tainted", "banked", "actions", "tokens", "seconds", "cost_reported", "cost_estimated"),
)


def declare(commands: Commands) -> None:
    ledger = add_command(commands, "ledger", _ledger, "sum up a runs.jsonl ledger of agents' attempts", project=False)
    ledger.add_argument("file", metavar="FILE", type=Path)
    ledger.add_argument("--csv", action="store_true", help="print one row for each entry")


def _ledger(arguments: Arguments) -> None:
    if arguments.json and arguments.csv:
        raise Refusal("Give --json or --csv, not both.")
    catalog = read_ledger(arguments.file / LEDGER_NAME if arguments.file.is_dir() else arguments.file)
    if fault := catalog.problems.get("file"):
        raise Refusal(f"{arguments.file}: {fault.message}")
    entries = entries_of(catalog)
    problems = sorted(catalog.problems.values(), key=line_of)
    totals = Totals.of(entries)
    flags = [(each, flag.code, flag.message) for each in entries for flag in each.warnings]
    flags += [
        (each.entry, "banked-unverified", "It is banked without a verified replay.")
        for each in totals.bank
        if each.entry and each.unverified
    ]
    if arguments.json:
        print_json(_report(totals, by_setup(entries), problems, flags))
    elif arguments.csv:
        _print_csv(entries, totals)
        for problem in problems:
            complain(f"runbox: {problem.message}")
    else:
        banked = [
            (
                each.game,
                str(each.levels),
                str(each.win),
                "full" if each.full else "",
                each.entry.run_id if each.entry else "",
            )
            for each in totals.bank
        ]
        print_table(("Game", "Levels", "Of", "", "Earned by"), banked, numeric=(1, 2))
        print()
        print_table(
            SETUP_HEAD, [[text for text, _ in setup_cells(*each)] for each in by_setup(entries)], numeric=range(3, 12)
        )
        print("", *totals.sentences, sep="\n")
        for entry, _, message in flags:
            print(plain(f"Flag: line {entry.line}: {message}"))
        for problem in problems:
            print(plain(f"Problem: {problem.message}"))


def _cost(totals: Totals) -> Json:
    return {
        "reported": totals.reported,
        "estimated": totals.estimated,
        "summarised": totals.summarised,
        "unknown": totals.unknown_costs,
    }


def _report(
    totals: Totals, setups: list[tuple[Setup, Totals]], problems: list[Problem], flags: list[tuple[Entry, str, str]]
) -> Json:
    return {
        "entries": totals.attempts,
        "games": len(totals.bank),
        "tainted": totals.tainted,
        "full_solves": totals.full_solves,
        "problems": [{"line": line_of(each), "message": each.message, "code": each.code} for each in problems],
        "flags": [
            {"line": each.line, "run_id": each.run_id, "code": code, "message": message}
            for each, code, message in flags
        ],
        "cost": _cost(totals),
        "bank": {
            "levels": totals.levels,
            "possible": totals.possible,
            "full_games": totals.full_games,
            "games": {
                each.game: {"levels": each.levels, "win": each.win, "run_id": each.entry and each.entry.run_id}
                for each in totals.bank
            },
        },
        "setups": [
            dict(zip(("model", "version", "effort"), setup, strict=True))
            | {
                "attempts": each.attempts,
                "tainted": each.tainted,
                "levels": each.levels,
                "full_solves": each.fair_solves,
            }
            | {"tokens": each.tokens, "seconds": each.seconds, "cost": _cost(each)}
            for setup, each in setups
        ],
    }


def _print_csv(entries: list[Entry], totals: Totals) -> None:
    banked = {each.entry for each in totals.bank}
    sheet = csv.writer(sys.stdout, lineterminator="\n")
    sheet.writerow(_CSV_HEAD)
    for each in entries:
        texts = (each.run_id, each.game_name, each.tier, each.started and iso(each.started), *each.setup)
        marks = (str(flag).lower() for flag in (each.full_solve, each.tainted, each in banked))
        amounts = (each.action_count, each.tokens, each.seconds, each.reported, each.estimated)
        sheet.writerow(
            (each.line, *(text and text_cell(str(text)) for text in texts), each.levels, each.win, *marks, *amounts)
        )
