import json
import sys
from contextlib import closing

import pytest

from tests.by_hand.fakes import Sitting
from tests.timing import pits


@pytest.mark.slow
def test_a_retimed_run_can_be_judged_by_hand(project, runbox):
    pits.write_game(project)
    play = json.dumps([sys.executable, "-c", "import time; time.sleep(60)"])
    file = project / "runbox.toml"
    file.write_text(file.read_text().replace("[games.pits.tuning]", f"play = {play}\n[games.pits.tuning]"))
    assert runbox("record", "pits", "--set", "air=13", "--retime", "--label", "short")["runs"][0]["retimed"]
    runbox("record", "pits", "--set", "air=17", "--label", "usual")
    with closing(Sitting(project, "pits")) as sitting:
        sitting.hand.compare(sitting.pair("short", "usual"))
        sitting.until(lambda: sitting.refusals or sitting.hand.status.in_hand)
        assert sitting.refusals == []
