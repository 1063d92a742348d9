"""What a killed writer leaves is cleared by the next, and a living writer's work is not."""

import subprocess
import sys

from runbox_desktop.record import Recorder
from runbox_desktop.system.files import replacing, write_text

RECORD = """
import sys, numpy
from runbox_desktop.record import Recorder
with Recorder("g", "s", tick_rate=60, root=sys.argv[1]) as run:
    run.picture(numpy.zeros((16, 16, 3), numpy.uint8))
    print(flush=True)
    input()
"""


def test_a_killed_recorder_is_cleared_up_after_by_the_next_and_a_living_one_is_left_alone(project):
    def record():
        with Recorder("g", "s", tick_rate=60, root=project):
            return len(list(project.rglob("*.part")))

    with subprocess.Popen([sys.executable, "-c", RECORD, project], stdin=-1, stdout=-1) as child:
        child.stdout.readline()
        assert record() == 1
        child.kill()
    assert record() == 0


def test_other_programs_files_and_work_in_hand_stay(tmp_path):
    (theirs := tmp_path / ".download.part").touch()
    with replacing(tmp_path / "slow") as scratch:
        scratch.write_text("slow")
        write_text(tmp_path / "quick", "quick")
    assert sorted(each.name for each in tmp_path.iterdir()) == [theirs.name, "quick", "slow"]
