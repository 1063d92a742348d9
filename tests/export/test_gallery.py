"""The gallery and its ballot. Those in a browser read the pixels."""

import json
import re
from base64 import b64decode

import pytest

from tests import kit
from tests.export.reader import reader_at
from tests.export.visitor import Visitor
from tests.kit import write_run

LABEL = "</script><b>x</b>"
REASON = "It hangs at the top for just long enough to aim the <i>landing</i>."


@pytest.fixture
def runs(runbox, project, clips):
    write_run(project, "g/s/stock", clips("plain.mp4"), tuning={"gravity": 1200, "speed": 2})
    write_run(
        project, "g/s/coarse", clips("stride3.mp4"), minute=1, capture_stride=3, label=LABEL, events=kit.jump(100)
    )
    write_run(project, "g/s/floaty", clips("long.mp4"), minute=2, frames=200, tuning={"gravity": 900, "speed": 2})
    write_run(project, "g/s/broken", minute=3, passed=False)
    write_run(project, "h/t/alone")
    runbox("verdict", "prefer", "floaty", "stock", "--note", "more air")


def data_in(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text("utf-8"))[1])


def ballot_of(page, by="Tester", answer="a", at="2026-08-09T10:00:00Z"):
    tokens = [[page["runs"][run]["token"] for run in pair] for pair in page["pairs"]]
    return {**page["file"], "by": by, "choices": [{"a": a, "b": b, "answer": answer, "at": at} for a, b in tokens]}


def test_a_gallery_has_every_run_and_the_decision(runs, runbox, tmp_path):
    path = tmp_path / "g.html"
    assert runbox("export", "gallery", "-o", path)["runs"] == 5
    page = data_in(path)
    best = page["runs"][page["scenarios"][0]["best"]]
    assert (best["tuning"], best["wins"]) == (
        [["gravity", "900"], ["speed", "2"]],
        [["“floaty” over “stock”", "more air"]],
    )
    assert LABEL not in path.read_text("utf-8")
    assert runbox("export", "gallery", "h", "-o", path)["runs"] == 1
    assert "no such runs" in runbox.refusal("export", "gallery", "x", "-o", path)
    assert "two passed runs" in runbox.refusal("export", "gallery", "h", "--ballot", "-o", path)


def test_a_ballot_is_blind_is_imported_once_and_is_never_the_owners(runs, runbox, project, tmp_path):
    path = tmp_path / "b.html"
    assert runbox("export", "gallery", "--ballot", "-o", path)["pairs"] == 3
    assert not re.search("stock|floaty|coarse|gravity|more air", json.dumps(data_in(path)))
    before, file = runbox("verdict", "list"), tmp_path / "ballot.json"
    (project / ".harness-verdicts.json").write_text("{}")
    file.write_text(json.dumps(ballot_of(data_in(path))))
    assert [runbox("verdict", "import", file)["added"] for _ in range(2)] == [3, 0]
    after = runbox("verdict", "list")
    assert (after["verdicts"], after["choices"]) == (before["verdicts"], before["choices"])
    assert [(each["by"], each["won"], each["lost"]) for each in after["tally"]] == [
        ("Tester", n, 2 - n) for n in (2, 1, 0)
    ]
    file.write_text(json.dumps(ballot_of(data_in(path), " tester", "tie", "2026-08-10T10:00:00Z")))
    runbox("verdict", "import", file)
    assert [(each["won"], each["tied"]) for each in runbox("verdict", "list")["tally"]] == [(0, 2)] * 3
    assert [each["label"] for each in runbox("preferred", "--best")["runs"]] == ["floaty"]


@pytest.fixture
def judged_gallery(runs, runbox, tmp_path):
    """One colleague prefers the runs in the order of their labels, and one changes every answer to a tie."""
    runbox("export", "gallery", "--ballot", "-o", path := tmp_path / "page.html")
    page, file = data_in(path), tmp_path / "ballot.json"
    by_label = ballot_of(page, "First")
    for choice in by_label["choices"]:
        a, b = (json.loads(b64decode(choice[side]))["label"] for side in "ab")
        choice |= {"answer": "a" if a < b else "b", "note": REASON}
    for ballot in (by_label, ballot_of(page, "Second"), ballot_of(page, "second", "tie", "2026-08-10T10:00:00Z")):
        file.write_text(json.dumps(ballot))
        runbox("verdict", "import", file)
    runbox("export", "gallery", "-o", path)
    return path


def test_a_gallery_totals_the_last_choices_of_all_colleagues(judged_gallery):
    judged, unjudged = (each["colleagues"] for each in data_in(judged_gallery)["scenarios"])
    assert (judged["summary"], unjudged) == ("2 colleagues made 6 choices", None)
    assert judged["totals"] == [[LABEL, 2, 0, 2], ["floaty", 1, 1, 2], ["stock", 0, 2, 2]]
    assert ["“floaty” over “stock”", REASON] in dict(judged["choices"])["First"]


def test_colleagues_reasons_can_be_read_and_a_run_can_be_chosen(judged_gallery, browser, screen):
    browser.open(judged_gallery)
    visitor = Visitor(browser)
    visitor.tap("#runs .run:nth-child(3) button.A")
    visitor.run(f'await until(() => document.querySelector(".slot.A h2").textContent === {LABEL!r})')
    visitor.tap("#to-colleagues")
    visitor.run('await until(() => location.hash === "#colleagues")')
    assert visitor.out_of_sight("#colleagues table") == []
    assert visitor.text("#colleagues tr:nth-child(2)") == f"{LABEL}\t2\t0\t2"
    assert visitor.text("#colleagues .note") == REASON
    assert visitor.box("#colleagues .note").width > 300
    assert not visitor.scrolls_sideways()


def test_a_ballot_leaves_out_a_run_with_no_clip_and_belongs_to_its_project(runs, runbox, project, tmp_path):
    write_run(project, "g/s/bare", minute=4)
    path = tmp_path / "b.html"
    assert runbox("export", "gallery", "--ballot", "-o", path)["pairs"] == 3
    (file := tmp_path / "ballot.json").write_text(json.dumps(ballot_of(data_in(path))))
    write_run(tmp_path / "other", "x/y/z")
    runbox.project = tmp_path / "other"
    assert "its own project" in runbox.refusal("verdict", "import", file)


@pytest.mark.parametrize("fault", [{"answer": "c"}, {"a": "?"}, {"b": 3}, {"at": "today"}])
def test_a_ballot_with_one_fault_adds_nothing(runs, runbox, tmp_path, fault):
    runbox("export", "gallery", "--ballot", "-o", path := tmp_path / "b.html")
    ballot = ballot_of(data_in(path))
    ballot["choices"][-1] |= fault
    path.write_text(json.dumps(ballot))
    assert "Nothing was imported" in runbox.refusal("verdict", "import", path)
    assert runbox("verdict", "list")["ballots"] == []


@pytest.mark.engine
def test_any_two_are_shown_on_one_tick_stepping_playing_and_going_back(runs, runbox, browser, tmp_path):
    runbox("export", "gallery", "-o", path := tmp_path / "g.html")
    browser.open(path)
    visitor = Visitor(browser)
    visitor.tap("#runs .run:nth-child(3) button.A")

    def seen_from(tick, script):
        """Each stretch is a script of its own, as a busy machine would take too long over all of them."""
        watch = "const watcher = new MutationObserver(look); watcher.observe(counter, { childList: true });"
        return browser.run(reader_at(tick) + watch + script + "watcher.disconnect(); return seen")

    seen = seen_from(0, 'for (let tick = 1; tick <= 45; tick++) { press("ArrowRight"); await reach(tick); }')
    seen += seen_from(45, 'press(" "); await reach(200);')
    for start in range(200, 95, -15):
        back = (
            f'for (let tick = {start - 1}; tick >= {start - 15}; tick--) {{ press("ArrowLeft"); await reach(tick); }}'
        )
        seen += seen_from(start, back)
    visitor.run('element("decision").open = true')
    label, decision, changes = map(visitor.text, (".slot.A h2", "#decision div", ".changes"))
    assert len(seen) > 150
    assert seen == [[tick, min(tick // 3, 37), min(tick, 199)] for tick, *_ in seen]
    assert label == LABEL
    assert all(words in decision for words in ("“floaty” over “stock”", "more air", "gravity\t900", "speed\t2"))
    assert "jump to land, x\t100.0\t138.67\t+38.67" in changes
