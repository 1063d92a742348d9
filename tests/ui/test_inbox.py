import json

import pytest
from PySide6.QtWidgets import QFrame, QPushButton

from runbox_desktop.core.verdicts.verdict import Judged
from runbox_desktop.services.projects.open_request import Question
from tests import kit
from tests.kit import write_run


@pytest.fixture
def queue(runbox, project):
    for minute, name in enumerate(("stock", "poppy", "floaty")):
        write_run(project, f"g/s/{name}", minute=minute, events=kit.jump(100 + minute))
    return lambda *arguments: runbox("ask", *arguments, "--queue")["question_id"]


def take_up(launch):
    app = launch()
    app.until(lambda: "in the inbox" in app.notices)
    app.press("Ctrl+I")
    app.until(lambda: app.questions.on_screen)
    app.settle()
    return app


def test_a_question_waits_for_a_window_and_its_answer_is_in_the_sides_that_were_asked(queue, launch, runbox):
    asked = queue("stock", "poppy", "--blind")
    assert runbox("answer", asked, "--wait", 0.1, code=1)["state"] == "waiting"
    runbox("verdict", "prefer", "stock", "poppy")
    assert runbox("answer", asked, code=1)["state"] == "waiting"
    runbox("verdict", "note", "poppy", 22, "late")
    app = take_up(launch)
    app.verdict.question.reason.setText("snappier")
    app.choose("ab"[app.labels.index("poppy")])
    reply = runbox("answer", asked)
    assert [reply[key] for key in ("state", "answer", "winner", "note", "reason")] == [
        "answered",
        "b",
        "g/s/poppy",
        "snappier",
        None,
    ]
    assert [(each["tick"], each["note"]) for each in reply["tick_notes"]] == [(22, "late")]
    assert not app.window.inbox.waiting
    app.press("Ctrl+Z")
    assert runbox("answer", asked, code=1)["state"] == "waiting"
    assert app.window.inbox.waiting


def test_the_offer_to_answer_goes_while_a_question_is_up(queue, launch):
    queue("stock", "poppy")
    frames = take_up(launch).window.findChildren(QFrame)
    assert [each for each in frames if each.isVisible() and each.property("role") == "notice"] == []


@pytest.mark.parametrize(
    ("button", "state", "code"),
    [("neither", "answered", 0), ("between", "answered", 0), ("decline", "declined", 1), ("later", "waiting", 1)],
)
def test_a_person_need_not_choose(queue, launch, runbox, button, state, code):
    asked, app = queue("stock", "poppy"), take_up(launch)
    app.click(getattr(app.verdict.question, button))
    reply = runbox("answer", asked, code=code)
    assert (reply["state"], reply["answer"], reply["winner"]) == (state, None, None)
    assert code or reply["reason"] == button
    assert (runbox("preferred")["runs"], app.questions.current) == ([], None)


def test_three_runs_are_a_knockout_that_outlasts_the_window(queue, launch, runbox):
    asked = queue("stock", "poppy", "floaty")
    for _ in range(2):
        assert runbox("answer", asked, code=1)["state"] == "waiting"
        app = take_up(launch)
        app.choose("b" if app.labels[1] == "floaty" else "a")
        app.close()
    reply = runbox("answer", asked)
    assert (reply["answer"], reply["winner"]) == ("c", "g/s/floaty")
    assert (len(reply["choices"]), reply["choices"][-1]["winner"]) == (2, "g/s/floaty")


def test_a_knockout_that_is_declined_in_the_drawer_ends(queue, launch):
    queue("stock", "poppy", "floaty")
    app = take_up(launch)
    app.choose("a")
    app.window.inbox.decline(app.window.inbox.waiting[0])
    app.until(lambda: app.questions.current is None)
    assert app.window.picking.current is None


def test_what_cannot_be_asked_or_shown_says_why(queue, runbox, project):
    assert "needs --queue" in runbox.refusal("ask", "stock", "poppy", "floaty")
    assert "Both sides" in runbox.refusal("ask", "stock", "poppy", "poppy", "--queue")
    assert "no question" in runbox.refusal("answer", "../x")
    asked = queue("stock", "poppy")
    write_run(project, "g/s/poppy", frames=99)
    assert "has changed" in runbox("answer", asked, "--wait", 999, code=1)["reason"]


def test_a_question_that_will_time_out_counts_down(queue, launch):
    app = launch()
    a, b = map(Judged.of, app.slots.pair)
    app.questions.put(Question(a=a, b=b, text="?", timeout=90), lambda _: None)
    app.until(lambda: app.verdict.question.countdown.text() == "01:29 left")
    assert not app.verdict.question.neither.isVisible()


def test_a_run_whose_feel_changed_is_badged_loaded_at_the_difference_and_approved(launch, runbox, project, clips):
    fields = {"clip": clips("plain.mp4"), "tuning": {"gravity": 1200}}
    write_run(project, "g/s/good", **fields)
    runbox("approve", "good")
    kit.remove(project / ".harness-out/g/s/good")
    write_run(project, "g/s/worse", minute=1, events=kit.jump(120, end=48), source={"commit": "abcdef123456"}, **fields)
    write_run(project, "g/s/other", minute=2, events=kit.jump(90), tuning={"gravity": 2000})
    app = launch()

    def feels():
        return [app.tree.rows.feel(app.session.catalog.find(name)) for name in ("worse", "other")]

    app.until(lambda: feels() == ["feel changed", ""])
    app.click_row("g/s/worse")
    assert (app.labels, app.numbers()) == (["good", "worse"], [48, 48])
    assert "abcdef12" in app.card
    app.click(next(each for each in app.window.findChildren(QPushButton) if each.text() == "Approve B"))
    app.until(lambda: feels() == ["approved", ""])
    assert json.loads((project / "approved-runs/g/s/approved.json").read_text())["key"] == "g/s/worse"
