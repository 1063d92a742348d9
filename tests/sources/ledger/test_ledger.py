import csv
import io
import json
import os
import random

import pytest

from runbox_desktop.sources.ledger import reader
from runbox_desktop.sources.ledger.facts import file_fact
from runbox_desktop.sources.ledger.reader import LedgerReader, entries_of, read_ledger
from tests.sources.ledger.rows import lines, row


@pytest.fixture
def path(tmp_path):
    return tmp_path / "runs.jsonl"


@pytest.fixture
def summary(runbox, path):
    def read(content):
        path.write_bytes(content)
        code, out, err = runbox.bare("ledger", path, "--json")
        assert code == 0, err
        return json.loads(out)

    return read


def test_the_bank_is_the_fair_count(summary):
    report = summary(
        lines(
            row("first", levels=2, outcome={"replay_verified": False}),
            row("tie", levels=2, win=0),
            row("tainted", levels=3, memory_tainted=True),
            row("unclean", levels=3, outcome={"audit": {"clean": False}}),
            row("no-trip", levels=3, outcome={"openworld_roundtrip": None, "full_solve": True}),
            row("trip-error", levels=3, outcome={"openworld_roundtrip": {"error": "boom"}}),
            row("solved", "g2", 4, 4),
            row("nothing", "g3", 0, 5, outcome={"actions": None}),
            {"run_id": "odd", "game": "g3", "outcome": {"levels": 6, "win": 6}, "transcript_summary": {"cost_usd": 4}},
        )
    )
    games = {"g1": (2, 3, "g1__first"), "g2": (4, 4, "g2__solved"), "g3": (0, 6, None)}
    assert report["bank"] == {
        "levels": 6,
        "possible": 13,
        "full_games": 1,
        "games": {game: dict(zip(("levels", "win", "run_id"), each, strict=True)) for game, each in games.items()},
    }
    assert (report["entries"], report["tainted"], report["full_solves"], report["problems"]) == (9, 1, 2, [])
    assert [(each["line"], each["code"]) for each in report["flags"]] == [
        (5, "full-solve-mismatch"),
        (1, "banked-unverified"),
    ]
    assert [(each["model"], each["attempts"], each["levels"], each["full_solves"]) for each in report["setups"]] == [
        (None, 1, 0, 0),
        ("m1", 8, 6, 1),
    ]


def test_reported_estimated_and_unknown_cost_stay_apart(summary):
    costs = summary(
        lines(row("a", cost=1.5, estimate=9), row("b", cost=0, estimate=9), row("c", estimate=2), row("d"))
    )["cost"]
    assert costs == {"reported": 1.5, "estimated": 2, "summarised": None, "unknown": 1}
    assert summary(lines(row("d")))["cost"]["reported"] is None


def test_untidy_files(summary, monkeypatch):
    monkeypatch.setattr(reader, "MAX_LINE_BYTES", 1000)
    content = (
        b"\xef\xbb\xbf"
        + lines(row("a"))
        + b"\n  \n{oops\n[1]\n"
        + lines(row("big", pad="x" * 5000), row("a"), row("b", levels="many"))
    )
    content += lines(row("c", levels="2", cost=float("nan"), memory_tainted="false"))
    report = summary(content.replace(b"\n", b"\r\n") + b'{"run_id": "half')
    assert (report["entries"], report["bank"]["levels"]) == (3, 2)
    assert [(each["line"], each["code"]) for each in report["problems"]] == [
        (4, "line-unreadable"),
        (5, "line-invalid"),
        (6, "over-limit"),
        (7, "repeated-id"),
        (8, "line-invalid"),
    ]
    assert summary(lines(row("a")).rstrip())["entries"] == 1


def test_table_csv_and_refusals(runbox, path):
    path.write_bytes(lines(row("a", "=cmd", cost=1.25), row("b")))
    assert "Bank: 2 of 6 levels, 0 full games" in runbox.bare("ledger", path)[1]
    first, second = csv.DictReader(io.StringIO(runbox.bare("ledger", path, "--csv")[1]))
    assert (first["game"], first["cost_reported"], second["cost_reported"]) == ("'=cmd", "1.25", "")
    assert runbox.bare("ledger", path.with_name("missing.jsonl"))[0] == 2


def test_appended_lines_are_read_without_the_earlier_ones(path):
    path.write_bytes(lines(row("a")))
    live = LedgerReader(path)
    live.refresh()
    (first,) = entries_of(live.catalog)
    with path.open("ab") as file:
        file.write(lines(row("b")))
    assert live.refresh()
    assert entries_of(live.catalog)[0] is first
    assert not live.refresh()


@pytest.mark.parametrize("seed", range(4))
def test_the_live_ledger_equals_a_fresh_reading(path, seed):
    def seen(catalog):
        return {key: (run.digest, run.line, len(run.events)) for key, run in catalog.runs.items()}, catalog.problems

    dice, live, pending = random.Random(seed), LedgerReader(path), b""
    path.touch()
    for step in range(150):
        pending += dice.choice(
            [b"\n", b"{bad\n", lines(row(str(dice.randrange(40)), levels=dice.randrange(4)))] * 1 + [b""]
        )
        match dice.randrange(15):
            case 0:
                os.truncate(path, dice.randint(0, path.stat().st_size))
            case 1:
                path.write_bytes(lines(row(f"new{step}")) + path.read_bytes())
            case _:
                cut = dice.choice([len(pending), len(pending) - 1, dice.randint(0, len(pending))])
                with path.open("ab") as file:
                    file.write(pending[:cut])
                pending = pending[cut:]
        live.refresh()
        assert seen(live.catalog) == seen(read_ledger(path))


def test_only_files_inside_the_ledger_s_folder_are_opened(tmp_path):
    folder = tmp_path / "ledger"
    folder.mkdir()
    (folder / "prompt.md").touch()
    (tmp_path / "ledger-secret").touch()
    outside = ["../ledger-secret", str(tmp_path / "ledger-secret"), "..\\ledger-secret", "a\0b"]
    if os.name != "nt":
        (folder / "link").symlink_to(tmp_path / "ledger-secret")
        outside.append("link")
    ledger = str(folder / "runs.jsonl")
    assert [file_fact(ledger, "Prompt", each).file for each in outside] == [None] * len(outside)
    assert file_fact(ledger, "Prompt", "prompt.md").file == os.path.realpath(folder / "prompt.md")
    assert file_fact(ledger, "Prompt", "gone.md").text == "missing: gone.md"


def test_an_edit_that_looks_like_an_append_is_found_later(path, monkeypatch):
    monkeypatch.setattr(reader, "AUDIT_SECONDS", 0)
    path.write_bytes(lines(*(row(str(at), memory_tainted=at == 50) for at in range(100))))
    live = LedgerReader(path)
    live.refresh()
    path.write_bytes(
        path.read_bytes().replace(b'"memory_tainted": true', b'"memory_tainted": 0   ') + lines(row("new"))
    )
    assert [live.refresh() for _ in range(3)] == [True, True, False]
    assert not any(each.tainted for each in entries_of(live.catalog))


def test_lone_carriage_returns_are_named_and_side_fields_do_not_cost_a_row(summary):
    assert "lone CR" in summary(lines(row("a"), row("b")).replace(b"\n", b"\r"))["problems"][0]["message"]
    assert summary(lines(row("a", transcript={"duration_ms": -5}, outcome={"actions": {}})))["bank"]["levels"] == 1


def test_exports_go_beside_a_ledger_and_never_over_it(runbox, path):
    path.write_bytes(content := lines(row("a")))
    runbox.project = path
    runbox("export", "csv", "-o", path.with_suffix(".csv"))
    for command in (("export", "csv"), ("verdict", "export")):
        runbox.refusal(*command, "-o", path)
    assert path.read_bytes() == content
