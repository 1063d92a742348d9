"""The gallery and its ballot. Those in a browser read the pixels."""

import json
import re

import pytest

from tests import kit
from tests.export.chromium import READER
from tests.kit import write_run

LABEL = "</script><b>x</b>"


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


@pytest.mark.slow
def test_any_two_are_shown_on_one_tick_stepping_playing_and_going_back(runs, runbox, browser, tmp_path):
    runbox("export", "gallery", "-o", path := tmp_path / "g.html")
    browser.open(path)
    script = """
    [...document.querySelectorAll("#runs button.A")].find((each) => each.ariaLabel.includes("script")).click();
    await reach(0);
    new MutationObserver(look).observe(counter, { childList: true });
    for (let tick = 1; tick <= 45; tick++) { press("ArrowRight"); await reach(tick); }
    press(" "); await reach(200);
    for (let tick = 199; tick >= 95; tick--) { press("ArrowLeft"); await reach(tick); }
    const text = (selector) => document.querySelector(selector).innerText;
    return [seen, text(".A h2"), text("#decision"), text(".changes")]"""
    seen, label, decision, changes = browser.run(READER + script)
    assert len(seen) > 200
    assert seen == [[tick, min(tick // 3, 37), min(tick, 199)] for tick, *_ in seen]
    assert label == LABEL
    assert all(words in decision for words in ("“floaty” over “stock”", "more air", "gravity\t900", "speed\t2"))
    assert "measured\t100.0\t138.67\t+38.67" in changes


@pytest.mark.slow
def test_a_ballot_saves_the_choices_for_the_pictures_that_were_shown(runbox, project, browser, tmp_path):
    for first in (0, 1000, 2000):
        clip = kit.write_clip(tmp_path / "c.mp4", draw=lambda index, first=first: kit.numbered(first + index))
        write_run(project, f"g/s/from-{first}", clip)
    runbox("export", "gallery", "--ballot", "-o", path := tmp_path / "b.html")
    browser.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path / "saved"))
    choose_higher = """
    await new Promise((done) => setTimeout(done, 700));
    look();
    document.getElementById("why").value = "higher";
    press(seen[0][1] > seen[0][2] ? "1" : "3");"""
    for _ in range(3):
        # Opened anew each time: what was chosen must not be lost.
        browser.open(path)
        browser.run(READER.replace("await reach(0);", "") + choose_higher + "unsaved = false")
    browser.run("""const name = document.getElementById("name"); name.value = "A tester"; name.oninput();
        document.getElementById("save").click(); await new Promise((done) => setTimeout(done, 1500))""")
    assert runbox("verdict", "import", tmp_path / "saved/ballot-A-tester.json") == {"added": 3}
    listed = runbox("verdict", "list")
    assert [(each["label"], each["won"]) for each in listed["tally"]] == [
        ("from-2000", 2),
        ("from-1000", 1),
        ("from-0", 0),
    ]
    assert {(each["by"], each["note"]) for each in listed["ballots"]} == {("A tester", "higher")}
    browser.open(path)
    progress = 'return document.getElementById("saved").textContent'
    assert browser.run(progress) == "0 of 3 chosen."
    assert browser.run('document.getElementById("resume").click();' + progress).startswith("All are chosen")
