"""The stored JSON of each kind of verdict, which is the same as the released versions wrote."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pydantic_core import ValidationError

from runbox_desktop.core.verdicts.verdict import Judged, JudgedFinding, Tuned, new_verdict
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.verdicts.transfer import export_verdicts, import_verdicts
from runbox_desktop.verdicts.rows import read_row, row_of
from runbox_desktop.verdicts.store import Store

RELEASED = Path(__file__).parents[1] / "released"
HEAD = '{"id":"1","at":"2026-01-02T03:04:05Z","source":"window",'
A, B = '{"key":"g/s/a","label":"a"}', '{"key":"g/s/b","label":"b"}'
ONE, TWO = f'"runs":[{A}]', f'"runs":[{A},{B}]'
TUNED = '"tuned":{"tunings":[%s],"commit":"c","over":["x"],"afresh":false,"final":false}'
PIN = f'"kind":"pin",{ONE},"blind":false'
FINDING = f'"kind":"finding",{ONE},"note":"n","blind":false,"ruling":"confirmed"'


def row(fields):
    return HEAD + fields + "}"


@pytest.mark.parametrize("version", ["1", "2"])
def test_each_row_of_a_released_store_is_written_again_byte_for_byte(version, tmp_path):
    copy = shutil.copy(RELEASED / version / "home/data/verdicts.sqlite3", tmp_path)
    with closing(sqlite3.connect(copy)) as db:
        bodies = [body for (body,) in db.execute("SELECT body FROM verdicts")]
    assert bodies
    assert [row_of(read_row(body)) for body in bodies] == bodies


@pytest.mark.parametrize("version", ["1", "2"])
def test_a_released_export_is_written_again_byte_for_byte(version, tmp_path):
    released, again = RELEASED / version / "verdicts.json", tmp_path / "again.json"
    import_verdicts(Project(tmp_path), released)
    export_verdicts(Project(tmp_path), again)
    assert again.read_text("utf-8") == released.read_text("utf-8")


@pytest.mark.parametrize(
    ("fields", "version", "summary"),
    [
        (f'"kind":"mark",{ONE},"mark":"liked","note":"n","blind":false', 1, "“a” liked"),
        (f'"kind":"note",{ONE},"note":"","blind":false', 1, "note on “a”"),
        (f'"kind":"tick note",{ONE},"note":"n","tick":0,"blind":false,"question":"q"', 1, "note on “a” at tick 0"),
        (f'"kind":"choice",{TWO},"answer":"b","blind":true,"pick":"p"', 1, "“b” over “a”, blind"),
        (
            f'"kind":"choice",{TWO},"answer":"tie","note":"n","blind":false,"question":"q","pick":"p",'
            + TUNED % '{"x":1},{"x":2.5}'
            + ',"asked":"q-1"',
            2,
            "no difference between “a” and “b”, for the tuner",
        ),
        (f'"kind":"ballot",{TWO},"answer":"a","note":"n","blind":true,"by":"Jo"', 2, "Jo's ballot: “a” over “b”"),
        (f'"kind":"pick",{TWO},"blind":false', 1, "pick the best of 2"),
        (f'"kind":"pick",{TWO},"blind":true,"asked":"q-1"', 2, "pick the best of 2, blind"),
        (f'"kind":"tuning",{ONE},"blind":false,' + TUNED % '{"x":1}', 2, "tune x from “a”"),
        (PIN, 1, "“a” is the baseline"),
        (f'"kind":"unpin",{ONE},"blind":false', 1, "“a” is no longer the baseline"),
        ('"kind":"undo","runs":[],"blind":false,"undoes":"0"', 1, "undo"),
        (FINDING, 2, "finding “a” confirmed"),
        (
            f'"kind":"reply",{TWO},"note":"n","blind":true,"question":"q","ruling":"neither","asked":"q-1"',
            2,
            "none of “a” and “b”",
        ),
    ],
)
def test_each_kind_keeps_its_keys_in_their_order(fields, version, summary):
    verdict = read_row(row(fields))
    assert (row_of(verdict), verdict.format, verdict.summary) == (row(fields), version, summary)


def test_a_finding_is_about_no_run():
    verdict = read_row(row(FINDING))
    assert (verdict.finding, verdict.runs, verdict.keys) == (JudgedFinding("g/s/a", "a"), (), ["g/s/a"])


def test_a_verdict_takes_only_the_fields_of_its_kind():
    runs = (Judged(key="g/s/a", label="a"),)
    with pytest.raises(TypeError, match="ruling"):
        new_verdict("pin", source="window", runs=runs, ruling="confirmed")
    with pytest.raises(ValueError, match="a tuning for each run"):
        new_verdict("tuning", source="window", runs=runs, tuned=Tuned(tunings=()))


def test_a_stored_key_that_means_nothing_for_its_kind_is_passed_over():
    odd = json.loads(row(PIN)) | {"ruling": "confirmed", "blind": True}
    assert read_row(json.dumps(odd)) == read_row(row(PIN))
    with pytest.raises(ValidationError):
        read_row(json.dumps(odd | {"rulimg": "confirmed"}))


def test_the_store_is_never_given_a_row_that_it_could_not_read():
    nameless = new_verdict("undo", id="", source="window", undoes="0")
    with pytest.raises(ValidationError):
        Store().append("one", [nameless])
    assert Store().read("one") == []
