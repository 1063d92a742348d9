import itertools
import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from runbox_desktop.core.errors import Refusal
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.verdicts.judging import Judge
from runbox_desktop.verdicts.store import DamagedStore, Store
from tests.faults.children import FAULTS, ROOT, UNWRITABLE, command, full_disk, in_child, obey_permissions, posix
from tests.kit import run_of, write_run


@pytest.fixture(autouse=True)
def runs(project):
    write_run(project, "g/s/stock")
    write_run(project, "g/s/poppy", minute=1)


def notes_in(project):
    return [each.note for each in Store().read(Project.at(Path(project)).id)]


def write_forever(project, source, name):
    judge, run = Judge(Project.at(Path(project)), source), run_of()
    for count in itertools.count():
        note = f"{name}-{count}"
        if source == "window":
            judge.note(run, note)
        else:
            code, _, err = command("verdict", "set", "stock", "liked", "--note", note, "--root", project)
            assert code == 0, err
        os.write(1, f"{note}\n".encode())


def kill_writers(project, kills):
    chance, names, acknowledged, journals = random.Random(kills), itertools.count(), [], 0
    program = f"import sys; from {__name__} import write_forever; print(flush=True); write_forever(*sys.argv[1:])"

    def start(source):
        line = [sys.executable, "-c", program, project, source, str(next(names))]
        writer = subprocess.Popen(line, cwd=ROOT, stdout=subprocess.PIPE, text=True)
        writer.stdout.readline()
        return writer, writer.stdout

    def kill(source):
        writer, pipe = writers.pop(source)
        with writer:
            assert writer.poll() is None
            writer.kill()
            acknowledged.extend(pipe.read().split())

    writers = {source: start(source) for source in ("window", "command line")}
    try:
        for count in range(kills):
            source = chance.choice(sorted(writers))
            # Some die on their way up, and the rest once they are known to be writing.
            if count % 2:
                acknowledged.append(writers[source][1].readline().strip())
            time.sleep(chance.uniform(0, 0.06))
            kill(source)
            journals += os.path.exists(f"{Store().path}-journal")
            writers[source] = start(source)
    finally:
        for source in list(writers):
            kill(source)
    return acknowledged, journals


@pytest.mark.parametrize(
    "kills", [3, pytest.param(8, marks=pytest.mark.slow), pytest.param(200, marks=pytest.mark.slow)]
)
@pytest.mark.timeout(800)
def test_every_acknowledged_verdict_outlives_kills_of_two_writers(project, runbox, kills):
    acknowledged, journals = kill_writers(project, kills)
    stored = notes_in(project)
    assert len(acknowledged) >= kills // 2
    assert set(acknowledged) <= set(stored)
    assert len(stored) == len(set(stored)) <= len(acknowledged) + kills + 2
    runbox("verdict", "set", "poppy", "liked")
    for path in (Store().path, *Store().backups()):
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    print(f"{kills} kills, {journals} with a journal open: {len(acknowledged)} acknowledged, {len(stored)} stored")


def test_the_half_made_backup_of_a_killed_writer_is_cleared_away(runbox):
    runbox("verdict", "set", "stock", "liked")
    folder = Store().backups()[0].parent
    old, journal, in_use = (folder / name for name in (".0a.part", ".0a.part-journal", ".0b.part"))
    for path in (old, journal, in_use):
        path.touch()
    for path in (old, journal):
        os.utime(path, (1e9, 1e9))
    runbox("verdict", "set", "poppy", "liked")
    assert list(folder.glob(".*")) == [in_use]


def judge_unwritable(project, fault):
    obey_permissions()
    verdicts = (["set", "poppy", "liked"], ["prefer", "poppy", "stock"], ["note", "poppy", 3, "x"], ["pin", "poppy"])
    with UNWRITABLE[fault]():
        return [command("verdict", *each, "--root", project) for each in (*verdicts, ["list"])]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_command_never_says_saved_to_a_store_that_cannot_be_written(project, runbox, fault):
    runbox("verdict", "set", "stock", "liked", "--note", "earlier")
    *writes, listing = in_child(judge_unwritable, project, fault)
    for code, out, err in writes:
        assert (code, out) == (2, "")
        assert err.startswith(f"runbox: Not saved: {Store().path}")
    assert (listing[0], "earlier" in listing[1]) == (0, True)
    runbox("verdict", "set", "poppy", "liked", "--note", "later")
    assert notes_in(project) == ["earlier", "later"]


def judge_as_room_grows(project):
    saved = {}
    for room in range(0, 80_000, 3001):
        note = f"{room} {'long ' * 1000}"
        with full_disk(room):
            code, _, err = command("verdict", "set", "stock", "liked", "--note", note, "--root", project)
        assert code == 0 or err.startswith("runbox: Not saved"), err
        saved[note] = code == 0
    return saved


@posix
def test_wherever_in_a_write_the_disk_fills_the_answer_is_true(project):
    saved = in_child(judge_as_room_grows, project)
    assert set(saved.values()) == {True, False}
    assert notes_in(project) == [note for note in saved if saved[note]]


def test_a_store_with_spoiled_bytes_is_read_or_can_be_restored(project, runbox):
    for name in ("stock", "poppy"):
        runbox("verdict", "set", name, "liked", "--note", name)
    store, chance = Store(), random.Random(1)
    sound = store.path.read_bytes()
    # The header's versions are left alone: a newer store is refused, and not restored.
    places = [at for at, byte in enumerate(sound) if byte and at >= 100]
    for at in chance.sample(places, 60):
        store.path.write_bytes(sound[:at] + b"\xff" + sound[at + 1 :])
        try:
            notes = notes_in(project)
        except DamagedStore:
            store.restore()
            notes = notes_in(project)
        except Refusal as refusal:
            pytest.fail(f"Byte {at} offers no way out: {refusal}")
        assert notes == ["stock", "poppy"], at


def test_spoiled_text_is_not_copied_over_the_sound_backup(project, runbox):
    runbox("verdict", "set", "stock", "liked", "--note", "earlier")
    store = Store()
    store.path.write_bytes(store.path.read_bytes().replace(b"earlier", b"earl\xffer"))
    Judge(Project.at(project), "window").note(run_of(), "later")
    store.restore()
    assert notes_in(project) == ["earlier"]
