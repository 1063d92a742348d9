"""Whatever is done to a file, its reader gives a value or a refusal in words."""

import copy
import json
import random
import sys

import pytest

from runbox_desktop.core.comparing.comparison import Comparison
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.problems import Problem
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.services.projects import settings
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.verdicts import transfer as verdict_transfer
from runbox_desktop.services.verdicts.judging import RUNBOX_MARKS_FILE, Judge
from runbox_desktop.services.verdicts.runbox_marks import import_runbox_marks
from runbox_desktop.sources.ledger.bank import Totals, by_setup, growth_of
from runbox_desktop.sources.ledger.reader import entries_of, read_ledger
from runbox_desktop.sources.runs.folder import look
from runbox_desktop.sources.simulation.config import load_plan
from runbox_desktop.sources.table import changes_of, facts_of
from tests.kit import result, write_run
from tests.sources.ledger.rows import lines, row

ODD_VALUES = [
    *("null", "true", "false", "0", "-1", "1.5", "-0.0", "1e308", "-1e308", "1e-320", "1e999", "NaN", "-Infinity"),
    *(str(2**63), "9" * 400, "9" * 5000, "[]", "{}", "[[]]", "[null]", '{"": {}}', "[6, 1e308, {}]"),
    *("[" * 70 + "]" * 70, "[" * 400 + "]" * 400, "[" * 5000 + "]" * 5000),
    *('""', '" "', '"7"', '"nan"', '"a/b"', '"~nobody"', r'"\u0000"', r'"\ud800"', '"é😀"', f'"{"x" * 5000}"'),
    *('"0001-01-01T00:00:00+23:59"', '"9999-12-31T23:59:59-23:59"', '"2026-02-30T00:00:00Z"'),
]


def places_in(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


def mutation_of(document, chance):
    holder = [copy.deepcopy(document)]
    for _ in range(chance.choice((0, 1, 1, 1, 2, 3))):
        parent, key = chance.choice(list(places_in(holder)))
        how = chance.random()
        if how < 0.1 and parent is not holder:
            del parent[key]
        elif how < 0.2 and isinstance(parent, dict):
            parent[chance.choice(("", "\ud800", "\0", key.upper(), "other"))] = chance.choice((parent[key], "@odd@"))
        else:
            parent[key] = "@odd@"
    text = json.dumps(holder[0])
    while "@odd@" in text:
        text = text.replace('"@odd@"', chance.choice(ODD_VALUES), 1)
    data = text.encode(chance.choice(["utf-8"] * 18 + ["utf-8-sig", "utf-16"]))
    if holder[0] == document or chance.random() < 0.05:
        at = chance.randrange(len(data))
        data = data[:at] + chance.choice((b"", data[at + 5 :], chance.randbytes(1) + data[at + 1 :], data))
    return data


@pytest.fixture(params=[150, pytest.param(2000, marks=pytest.mark.slow)])
def mutate(request):
    def each_mutation(document, path, read):
        """`read` raises Refusal, or returns whether it got a value."""
        outcomes = set()
        for seed in range(request.param):
            path.write_bytes(data := mutation_of(document, random.Random(seed)))
            try:
                outcomes.add(bool(read()))
            except Refusal as refusal:
                outcomes.add(False)
                if ".json" not in str(refusal):
                    pytest.fail(f"Seed {seed} is refused without naming a file: {refusal}")
            except Exception as error:
                error.add_note(f"Seed {seed}: {data[:1500]!r}")
                raise
        assert outcomes == {True, False}

    return each_mutation


def test_result_json(mutate, project):
    document = result(
        label="one",
        tick_rate=60,
        capture_stride=1,
        capture_start=0,
        seed=4,
        measured=138.67,
        claims={"reach": 140},
        counts={"deaths": 0},
        tuning={"gravity": 9.8},
        checks=[{"name": "alive", "ok": True, "detail": "yes"}],
        measure={"from": "jump", "to": "land", "axis": "x"},
    )
    folder = write_run(project, "g/s/1")

    def read():
        found = look(str(folder), "g/s/1")[1]
        if isinstance(found, Problem):
            assert found.cause
            assert found.fix
            return False
        return json.dumps([found.measured, found.claimed, found.frames], allow_nan=False)

    mutate(document, folder / "result.json", read)


def test_a_ledger_line_never_hides_its_neighbours(mutate, tmp_path):
    line, path = tmp_path / "line", tmp_path / "runs.jsonl"

    def read():
        path.write_bytes(lines(row("before")) + line.read_bytes() + b"\n" + lines(row("after")))
        catalog = read_ledger(path)
        entries = entries_of(catalog)
        assert (entries[0].run_id, entries[-1].run_id) == ("g1__before", "g1__after")
        assert all(problem.cause and problem.fix for problem in catalog.problems.values())
        assert len(entries) > 2 or catalog.problems or not line.read_bytes().strip()
        assert all((Totals.of(entries).sentences, by_setup(entries), growth_of(entries)))
        assert all(facts_of(each) and changes_of(Comparison.of(each, each)) for each in entries)
        return not catalog.problems

    mutate(row("odd", cost=1.5), line, read)


def test_a_verdict_import_adds_all_or_nothing(mutate, project, runbox, tmp_path):
    write_run(project, "g/s/a")
    write_run(project, "g/s/b")
    path = tmp_path / "verdicts.json"
    runbox("verdict", "prefer", "a", "b", "--note", "why")
    runbox("verdict", "note", "a", 3, "here")
    runbox("verdict", "export", "-o", path)
    targets = (Project(tmp_path / str(count)) for count in range(10**6))

    def read():
        judge = Judge(next(targets), "window")
        try:
            added = verdict_transfer.import_verdicts(judge.project, path)
        except Refusal:
            assert not judge.read().log
            raise
        assert len(judge.read().log) == added
        return all(each.summary for each in judge.read().standing)

    mutate(json.loads(path.read_text()), path, read)


def test_the_gallery_s_verdicts(mutate, project):
    judge = Judge(Project.at(project), "window")
    document = {"g/s/a": "liked", "g/s/b": "rejected"}
    mutate(
        document,
        project / RUNBOX_MARKS_FILE,
        lambda: import_runbox_marks(judge, Catalog()) is None and judge.read().log,
    )


def test_settings_can_be_read_or_refused_and_then_changed(mutate, project):
    opened = Project.at(project)
    document = {
        "version": 1,
        "theme": "dark",
        "memory_cache_mib": 64,
        "recent": [{"folder": "a", "out": None}],
        "layout": {"window": "AAAA"},
        "later": {"added": 1},
        "projects": {opened.id: {"launch": "go", "games": {"g": {"tick_rate": 50, "capture_start": "stride"}}}},
    }
    settings.path().parent.mkdir()

    def read():
        try:
            loaded = settings.load()
            # What the window does with them as it opens.
            assert all(isinstance(text.encode(), bytes) for text in loaded.layout.values())
            return loaded.game(opened, "g") is not None
        finally:
            settings.change(lambda stored: stored.remember(opened))
            assert settings.load().recent[0].folder == str(opened.folder)
            for aside in settings.path().parent.glob("settings-damaged-*"):
                aside.unlink()

    mutate(document, settings.path(), read)


@pytest.mark.parametrize("name", ["simulation.json", "bridge.json"])
def test_simulation_configs(mutate, tmp_path, name):
    documents = {
        "simulation.json": {
            "version": 1,
            "seed": "s",
            "runs": 3,
            "max_steps": 9,
            "workers": 2,
            "driver_config": "bridge.json",
            "strategies": [{"name": "a", "policy": "random"}, {"name": "b", "policy": "scripted", "actions": ["x"]}],
        },
        "bridge.json": {"command": sys.executable, "args": ["game.py"], "cwd": ".", "reuse_process": False},
    }
    for each, document in documents.items():
        (tmp_path / each).write_text(json.dumps(document))
    mutate(documents[name], tmp_path / name, lambda: load_plan(tmp_path / "simulation.json", None).hash)
