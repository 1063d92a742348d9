import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import Judged, new_verdict
from runbox_desktop.verdicts.store import DamagedStore, Store


def mark(mark="liked", key="g/s/1", **fields):
    return new_verdict(source="window", kind="mark", runs=(Judged(key=key, label=key),), mark=mark, **fields)


def test_reading_makes_no_file_and_projects_stay_apart():
    store = Store()
    assert (store.read("one"), store.path.exists()) == ([], False)
    store.append("one", [mark()])
    assert (len(store.read("one")), store.read("two")) == (1, [])


def test_a_clock_that_was_set_back_does_not_bury_a_new_verdict():
    store = Store()
    store.append("p", [mark("liked", at=datetime(2090, 1, 1, tzinfo=UTC))])
    store.append("p", [mark("rejected")])
    assert Verdicts(store.read("p")).mark_of("g/s/1") == "rejected"


def test_a_newer_format_is_refused_untouched():
    store = Store()
    store.append("p", [mark()])
    with closing(sqlite3.connect(store.path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = store.path.read_bytes()
    for use in (lambda: store.read("p"), lambda: store.append("p", [mark()]), store.restore):
        with pytest.raises(Refusal, match="Upgrade"):
            use()
    assert store.path.read_bytes() == before


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:5000], lambda data: b"junk" * 2000])
def test_a_damaged_store_is_never_overwritten_and_its_backup_can_be_restored(damage):
    store = Store()
    store.append("p", [mark()])
    store.path.write_bytes(damaged := damage(store.path.read_bytes()))
    for use in (lambda: store.read("p"), lambda: store.append("p", [mark()])):
        with pytest.raises(DamagedStore, match="runbox verdict restore"):
            use()
    assert store.path.read_bytes() == damaged
    store.restore()
    assert [each.read_bytes() for each in store.path.parent.glob("verdicts-damaged-*")] == [damaged]
    assert len(store.read("p")) == 1


def test_a_sound_store_is_not_replaced_by_its_backup():
    store = Store()
    store.append("p", [mark()])
    store.append("p", [mark(key="g/s/2")])
    with pytest.raises(Refusal, match="sound"):
        store.restore()
    assert len(store.read("p")) == 2
