import pytest

from tests.timing import pits

LATER = [{"action": "jump", "tick": 34, "by": 3}]


@pytest.fixture(autouse=True)
def game(project):
    pits.write_game(project, pits.TAPE.replace("ticks = 100", "ticks = 100\nfrom = 1"))


def set_air(project, air):
    path = project / "runbox.toml"
    path.write_text(path.read_text().replace("default = 17", f"default = {air}"))


def test_leeway_gives_each_press_its_range_on_the_tape(runbox):
    report = runbox("leeway", "pits", "gap")
    assert report["reached"]
    assert report["presses"] == [{"action": "jump", "tick": 34, "earliest": 33, "latest": 40, "complete": True}]
    cut_short = runbox("leeway", "pits", "gap", "--timings", "4")
    assert (cut_short["presses"][0]["latest"], cut_short["presses"][0]["complete"]) == (36, False)
    assert "did not try beyond the ranges of jump at tick 34" in cut_short["remarks"][0]
    missed = runbox("leeway", "pits", "gap", "--set", "air=13", code=1)
    assert (missed["reached"], missed["presses"][0]["earliest"]) == (False, None)


def test_leeway_needs_a_goal(runbox, project):
    pits.write_tape(project, "ticks = 9\n")
    assert "has no goal" in runbox.refusal("leeway", "pits", "gap")
    assert pits.plays(project) == 0


def test_flags_that_would_have_no_effect_are_refused(runbox):
    assert "Give both" in runbox.refusal("record", "pits", "--timings", "9")
    assert "played as taped" in runbox.refusal("record", "pits", "--retime", "--at", "main")


def test_a_retimed_run_passes_and_is_of_the_same_tape(runbox):
    runs = runbox("sweep", "pits", "--over", "air=13,17", "--retime")["runs"]
    assert [(run["passed"], run["retimed"]) for run in runs] == [(True, LATER), (True, [])]
    assert "tapes-differ" not in str(runbox("compare", *(run["key"] for run in runs)))
    assert "is retimed" in runbox("approve", runs[0]["key"])["remarks"][-1]
    (plain,) = runbox("record", "pits", "--set", "air=13")["runs"]
    assert (plain["passed"], plain["retimed"]) == (False, [])


@pytest.mark.slow
def test_previews_are_retimed_where_that_helps(runbox):
    previews = runbox("preview", "pits", "gap", "--over", "air=13,8", "--retime", "--timings", "12")["previews"]
    found = [(each["passed"], each["retimed"], each["retimed_nearest"]) for each in previews]
    assert found == [(True, LATER, True), (False, [], None)]


@pytest.mark.slow
def test_the_tuner_offers_values_that_missed_before_they_were_retimed(runbox):
    runbox("record", "pits", "--set", "air=13")
    pair = runbox("tune", "next", "pits", "gap", "--over", "air", "--set", "air=13", "--retime")
    assert (pair["a"]["tuning"], pair["a"]["retimed"], pair["b"]["passed"]) == ({"air": 13}, LATER, True)


@pytest.mark.slow
def test_the_gate_never_retimes_and_says_that_another_timing_would_do(runbox, project):
    runbox("approve", runbox("record", "pits")["runs"][0]["key"])
    set_air(project, 13)
    (result,) = runbox("gate", code=1)["results"]
    assert (result["state"], result["run"]["retimed"]) == ("failed", [])
    assert result["reason"].endswith("Another timing still reaches it: jump at tick 34 comes 3 ticks later.")
    retimed = runbox("record", "pits", "--retime")["runs"][0]
    runbox("approve", retimed["key"])
    runbox("record", "pits", "--retime")
    (result,) = runbox("gate", "--no-record", code=1)["results"]
    assert "only when retimed" in result["reason"]


def test_the_gate_holds_each_press_to_the_leeway_of_the_goal(runbox, project):
    tape = (project / "tapes/pits/gap.toml").read_text()
    runbox("approve", runbox("record", "pits")["runs"][0]["key"])
    pits.write_tape(project, tape.replace("[goal]", "[goal]\nleeway = 8"))
    assert runbox("gate")["results"][0]["state"] == "same"
    pits.write_tape(project, tape.replace("[goal]", "[goal]\nleeway = 9"))
    (result,) = runbox("gate", code=1)["results"]
    assert result["state"] == "failed"
    assert result["reason"] == "jump at tick 34 has 8 ticks of leeway (33 to 40), and the goal asks for 9."
    assert "leeway" in runbox("gate", "--no-record")["results"][0]["not_compared"][-1]
