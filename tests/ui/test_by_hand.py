"""The window with a linked game."""

import pytest
from PySide6.QtWidgets import QApplication

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.verdicts.verdict import Judged
from runbox_desktop.services.projects.agreement import agree_by_typing
from runbox_desktop.services.projects.open_request import Question
from runbox_desktop.services.projects.project import Project
from runbox_desktop.verdicts.store import Store
from tests.by_hand.fakes import Toy


@pytest.fixture
def toy(project, runbox, monkeypatch):
    toy = Toy(project, monkeypatch)
    for label, speed in (("slow", 5), ("usual", 10), ("fast", 20)):
        runbox("record", "toy", "--set", f"speed={speed}", "--label", label)
    agree_by_typing(Project.at(project), "toy", "play", ["runbox"])
    return toy


@pytest.fixture
def app(toy, launch):
    app = launch()
    app.slots.set_pair(*map(app.session.catalog.find, ("usual", "fast")))
    return app


def prefer_the_faster(app, toy):
    """In the game, with its own keys."""
    app.until(lambda: app.window.linked.status.is_a_side and toy.shows("F6 swap") and not toy.shows("F7"))
    first, count = toy.values["speed"], len(list(app.session.verdicts.newest()))
    toy.press("swap")
    app.until(lambda: toy.shows("F7"))
    if toy.values["speed"] < first:
        toy.press("swap")
        app.until(lambda: toy.values["speed"] == first)
    starts = toy.starts
    toy.press("better")
    app.until(lambda: len(list(app.session.verdicts.newest())) > count and toy.shows("Saved."))
    return starts


def test_a_command_that_has_recorded_the_game_plays_it_without_a_question(project, runbox, monkeypatch, launch):
    toy = Toy(project, monkeypatch)
    file = project / "runbox.toml"
    file.write_text(file.read_text().replace('play = ["runbox"]', 'play = ["runbox", "{run_dir}"]'))
    runbox("record", "toy")
    app = launch()
    app.press("F6")
    app.until(lambda: toy.starts)
    assert QApplication.activeModalWidget() is None


def test_the_keys_and_buttons_of_the_window_act_on_the_game_only_while_it_is_linked(app, toy, runbox):
    bar = app.verdict.hand
    app.press("F6")
    app.until(lambda: bar.title.text() == "B in hand")
    assert (toy.values["speed"], bar.buttons["better"].isEnabled()) == (20, False)
    app.press("F6")
    app.until(bar.buttons["better"].isEnabled)
    app.press("F7")
    app.until(lambda: toy.shows("Saved."))
    assert app.status == "Saved: “usual” over “fast”, by hand."
    app.window.tune.form.controls.by_name["speed"].set_value(33)
    app.until(lambda: toy.values["speed"] == 33 and bar.title.text() == "Your tuning in hand")
    app.click(bar.stop)
    app.until(lambda: not toy.is_open)
    app.press("F7")
    assert (bar.isVisible(), app.drawer.currentWidget()) == (False, app.drawer.findings)


def test_a_choice_that_is_not_stored_is_not_acknowledged(app, toy, monkeypatch):
    def refuse(*_):
        raise Refusal("Not saved: the disk is full.")

    append = Store.append
    monkeypatch.setattr(Store, "append", refuse)
    app.press("F6")
    app.until(lambda: toy.shows("F6 swap"))
    toy.press("swap")
    app.until(lambda: toy.shows("F7"))
    toy.press("same")
    app.until(lambda: toy.shows("Not saved."))
    assert not any("Saved" in label for label in toy.labels)
    monkeypatch.setattr(Store, "append", append)
    app.choose("a")


def test_a_blind_knockout_that_asks_for_hands_starts_the_game_and_is_answered_in_it(app, toy, runbox):
    asked = runbox("ask", "slow", "usual", "fast", "--queue", "--blind", "--by-hand")["question_id"]
    app.until(lambda: app.window.inbox.waiting)
    app.press("Ctrl+I")
    starts = prefer_the_faster(app, toy)
    app.until(lambda: toy.starts > starts)
    assert {label[0] for label in toy.labels} <= set("12T")
    prefer_the_faster(app, toy)
    reply = runbox("answer", asked)
    assert (reply["answer"], reply["by_hand"]) == ("c", True)
    app.until(lambda: toy.labels[-1][0] in "AB")


def test_a_question_whose_asker_waits_is_answered_by_hand(app, toy):
    replies, (a, b) = [], map(Judged.of, app.slots.pair)
    app.questions.put(Question(a=a, b=b, text="Snappier?", blind=True, by_hand=True), replies.append)
    prefer_the_faster(app, toy)
    assert [(each.answer, each.by_hand) for each in replies] == [("b", True)]


def test_guide_me_is_answered_in_the_game_and_records_no_pictures(app, toy, monkeypatch):
    takes, start = [], app.window.recording.start
    monkeypatch.setattr(app.window.recording, "start", lambda *order: (takes.extend(order[1]), start(*order)))
    app.press("F6")
    app.until(lambda: toy.starts == 1)
    app.window.guided.start(app.slots.a, ("speed",), False)
    app.until(lambda: toy.starts == 2)
    starts = prefer_the_faster(app, toy)
    choice = next(app.session.verdicts.newest())
    assert (choice.by_hand, choice.only_informs, {take.pictures for take in takes}) == (True, True, {False})
    app.until(lambda: toy.starts > starts)


def test_a_pair_that_plays_otherwise_is_refused_and_a_crash_is_said_in_one_line(app, toy):
    toy.drift = 1
    app.press("F6")
    app.until(lambda: "has changed since" in app.notices and toy.shows("Your tuning"))
    assert toy.values["speed"] == 20
    toy.crash()
    app.until(lambda: "The game exited with code 1." in app.notices)
    assert (app.verdict.hand.isVisible(), toy.is_open) == (False, False)


def test_closing_the_window_ends_the_game(app, toy):
    app.press("F6")
    app.until(lambda: toy.is_open)
    app.close()
    assert not toy.is_open


def test_a_question_waits_while_a_pair_is_judged_in_the_game(app, toy, monkeypatch):
    app.press("F6")
    app.until(lambda: toy.shows("F6 swap"))
    monkeypatch.setattr(app.window, "isActiveWindow", lambda: False)
    replies = []
    a, b = (Judged.of(app.session.catalog.find(label)) for label in ("usual", "slow"))
    app.questions.put(Question(a=a, b=b, text="Which?"), replies.append)
    app.until(lambda: "A question is waiting" in str(app.notices))
    prefer_the_faster(app, toy)
    app.until(lambda: app.questions.current)
    (choice,) = app.session.verdicts.choices
    assert ("“fast” over “usual”" in choice.summary, replies) == (True, [])


def test_a_number_that_is_added_while_the_game_is_linked_reaches_it(app, toy, project):
    app.press("F6")
    app.until(lambda: toy.shows("F6 swap"))
    file = project / "runbox.toml"
    file.write_text(file.read_text() + "extra = { default = 1, min = 0, max = 100 }\n")
    app.session.project_file.look()
    controls = app.window.tune.form.controls
    app.until(lambda: "extra" in controls.by_name)
    controls.by_name["extra"].set_value(33)
    app.until(lambda: toy.values.get("extra") == 33)
