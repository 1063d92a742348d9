import os
import threading

import pytest

from runbox_desktop.sources.runs.scanner import scan
from tests.kit import write_run


def test_order_and_predecessors_come_from_run_at(project):
    for key, minute in (("g/gap/z", 1), ("g/gap/a", 3), ("g/wall/m", 2)):
        write_run(project, key, minute=minute)
    catalog = scan(project / ".harness-out")
    assert [run.name for run in catalog.newest_first()] == ["a", "m", "z"]
    assert [catalog.previous(run) and catalog.previous(run).name for run in catalog.newest_first()] == [
        "z",
        None,
        None,
    ]


def test_the_opening_pair_passes_over_failed_runs(project):
    for minute, (key, passed) in enumerate(
        (("gap/a", True), ("gap/x", False), ("wall/w", True), ("gap/b", True), ("gap/y", False))
    ):
        write_run(project, f"g/{key}", minute=minute, passed=passed)
    catalog = scan(project / ".harness-out")
    assert (catalog.newest_passed().name, catalog.passed_before(catalog.newest_passed()).name) == ("b", "a")


def test_odd_names_loose_files_and_captures_in_flight(project):
    key = "my game #1/100% é/跳 %20"
    folder = write_run(project, key)
    (folder / "0001.png").touch()
    (folder.parent / "in-flight").mkdir()
    (folder.parent / ".DS_Store").touch()
    catalog = scan(project / ".harness-out")
    assert (list(catalog.runs), catalog.problems) == ([key], {})


def test_problems_hide_no_other_run(project):
    write_run(project, "g/gap/good")
    write_run(project, "g/gap")
    write_run(project, "g/gap/bad", frames=None)
    catalog = scan(project / ".harness-out")
    assert list(catalog.runs) == ["g/gap/good"]
    assert "<runId> level is missing" in catalog.problems["g/gap"].message
    assert catalog.problems["g/gap/bad"].path.endswith(os.path.join("bad", "result.json"))


def test_a_half_written_file_is_retried_before_it_is_reported(project):
    path = write_run(project, "g/gap/1") / "result.json"
    whole = path.read_bytes()
    path.write_bytes(whole[:40])
    finish = threading.Timer(0.15, path.write_bytes, [whole])
    finish.start()
    assert list(scan(project / ".harness-out").runs) == ["g/gap/1"]
    finish.join()
    path.write_bytes(whole[:40])
    assert "cut off" in scan(project / ".harness-out").problems["g/gap/1"].message


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and named pipes")
def test_a_link_loop_and_a_pipe_are_problems_and_not_hangs(project):
    folder = write_run(project, "g/gap/1")
    (folder.parent.parent / "loop").symlink_to("loop")
    (folder.parent / "up").symlink_to("..")
    (folder.parent / "pipe").mkdir()
    os.mkfifo(folder.parent / "pipe" / "result.json")
    catalog = scan(project / ".harness-out")
    assert (list(catalog.runs), sorted(catalog.problems)) == (["g/gap/1"], ["g/gap/pipe", "g/loop"])


def test_an_unreadable_folder_is_a_problem(project, monkeypatch):
    write_run(project, "g/gap/1")
    write_run(project, "locked/gap/1")
    scandir = os.scandir

    def guarded(path):
        if os.path.basename(path) == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    catalog = scan(project / ".harness-out")
    assert list(catalog.runs) == ["g/gap/1"]
    assert "Permission denied" in catalog.problems["locked"].message
