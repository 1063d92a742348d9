"""Record, check, ask and share, with the command line in processes of its own."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import av
import pytest
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QPushButton

from runbox_desktop.cli.main import run
from runbox_desktop.core.verdicts.verdict import Judged
from runbox_desktop.media.encode import ClipWriter
from runbox_desktop.services.projects.open_request import Question
from runbox_desktop.ui.activities import question_queue
from runbox_desktop.ui.commands.launching import LaunchDialog
from tests.kit import number_in, write_run
from tests.ui.driver import pixels_of

HOP = Path(__file__).parents[2] / "examples/pygame/hop.py"


@pytest.fixture
def ask(project, qtbot):
    started = []

    def start(*arguments):
        command = [sys.executable, "-m", "runbox_desktop", "ask", *arguments, "--json", "--root", project]
        started.append(process := subprocess.Popen(command, stdout=subprocess.PIPE))

        def result():
            qtbot.waitUntil(lambda: process.poll() is not None, timeout=30_000)
            return process.returncode, json.loads(process.stdout.read())

        result.process = process
        return result

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def app(launch, project, clips):
    write_run(project, "g/s/stock", clips("plain.mp4"))
    write_run(project, "g/s/poppy", clips("stride3.mp4"), minute=1)
    return launch()


def asked(app):
    app.until(lambda: app.questions.current)
    app.settle()


@pytest.mark.slow
def test_record_check_ask_answer_and_read_the_answer(launch, project, runbox, ask, qtbot):
    app = launch()
    for label, gravity in (("stock", "1400"), ("floaty", "900")):
        subprocess.run([sys.executable, HOP, "--root", project, "--label", label, "--gravity", gravity], check=True)
    assert runbox("check", "--strict") == {"findings": []}
    result = ask("floaty", "stock", "--question", "Which <b>jump</b> feels better?")
    asked(app)
    box = app.verdict.question
    assert (app.labels, box.text.text()) == (["floaty", "stock"], "Which <b>jump</b> feels better?")
    qtbot.keyClicks(box.reason, "more air")
    app.choose("a")
    (winner,) = runbox("preferred")["runs"]
    assert winner["label"] == "floaty"
    assert result() == (
        0,
        {"answer": "a", "winner": winner["key"], "note": "more air", "reason": None, "by_hand": False},
    )


def test_the_answer_is_in_the_sides_that_were_asked(app, ask):
    result = ask("stock", "poppy", "--blind")
    asked(app)
    if app.labels[0] == "stock":
        app.press("S")
    app.choose("a")
    assert result()[1].items() >= {"answer": "b", "winner": "g/s/poppy"}.items()
    assert app.session.verdicts.choices[0].blind


@pytest.mark.slow
def test_a_choice_between_other_runs_is_no_answer(app, ask, project):
    write_run(project, "g/s/other", minute=2)
    result = ask("stock", "poppy")
    asked(app)
    app.click_row("g/s/other")
    app.choose("b")
    app.click(app.verdict.question.back)
    app.choose("tie")
    assert result()[1].items() >= {"answer": "tie", "winner": None}.items()


def test_show_the_pair_ends_a_pick_and_a_choice_without_the_buttons_answers_the_question(app):
    replies, activities = [], app.window.activities
    app.questions.put(Question(a=Judged.of(app.slots.a), b=Judged.of(app.slots.b), text="Which?"), replies.append)
    asked(app)
    app.window.picking.start(list(app.slots.pair), blind=True)
    app.until(lambda: app.pick)
    assert (activities.current, app.questions.on_screen) == (app.window.picking, False)
    app.click(app.verdict.question.back)
    assert (activities.current, app.pick, app.labels) == (app.questions, None, ["stock", "poppy"])
    for _ in range(2):
        activities.choose("b")
    app.settle()
    (choice,) = app.session.verdicts.choices
    assert (replies[0].answer, choice.question, choice.pick) == ("b", "Which?", None)
    assert not activities.busy


@pytest.mark.parametrize("ending", ["timeout", "close", "decline"])
@pytest.mark.slow
def test_no_answer_is_null_and_exit_1(app, ask, ending):
    result = ask("stock", "poppy", *["--timeout", "0.5"] * (ending == "timeout"))
    if ending != "timeout":
        asked(app)
        app.close() if ending == "close" else app.click(app.verdict.question.decline)
    code, reply = result()
    assert (code, reply["answer"], reply["winner"], app.session.verdicts.choices) == (1, None, None, [])


@pytest.mark.slow
def test_n_writes_the_reason_and_its_digits_are_no_answer(app, ask):
    result = ask("stock", "poppy")
    asked(app)
    app.press("N")
    app.qtbot.keyClicks(app.window.focusWidget(), "try 1350")
    app.press("Esc", "3")
    assert result()[1].items() >= {"answer": "b", "note": "try 1350"}.items()
    assert len(app.session.verdicts.log) == 1


@pytest.mark.slow
def test_a_question_about_the_pair_that_is_looping_comes_up_at_once(app, ask):
    app.player.set_loop(True, None)
    app.player.play()
    result = ask("poppy", "stock")
    app.until(lambda: app.questions.current and not app.verdict.guarded)
    assert (app.labels, app.player.transport.playing) == (["stock", "poppy"], True)
    app.press("3")
    assert result()[1].items() >= {"answer": "a", "winner": "g/s/poppy"}.items()


def test_a_click_on_a_verdict_ends_the_note(app):
    app.press("N")
    app.qtbot.keyClicks(app.window.focusWidget(), "nice")
    app.choose("b")
    assert (app.window.focusWidget(), app.session.verdicts.note_of("g/s/poppy")) == (app.canvas, "nice")


@pytest.mark.slow
def test_a_second_window_takes_the_questions_once_the_first_has_closed(app, launch, ask, monkeypatch):
    monkeypatch.setattr(question_queue, "RETRY_MS", 20)
    second = launch()
    app.close()
    second.qtbot.wait(100)
    ask("stock", "poppy", "--timeout", "20")
    asked(second)
    assert second.verdict.question.isVisible()


def test_a_question_is_withdrawn_when_its_asker_dies(app, ask):
    result = ask("stock", "poppy")
    asked(app)
    result.process.kill()
    app.until(lambda: not app.verdict.question.isVisible())


@pytest.mark.slow
def test_without_an_open_window_one_is_opened(project, ask):
    write_run(project, "g/s/stock")
    write_run(project, "g/s/poppy")
    code, reply = ask("stock", "poppy", "--timeout", "0.3")()
    assert (code, reply["answer"], reply["reason"]) == (1, None, "There was no answer in time.")


def test_the_window_finds_what_check_finds(app, runbox):
    app.press("F7")
    table = app.drawer.findings.table
    app.until(lambda: table.rows)
    assert [each._asdict() for each in table.rows] == runbox("check")["findings"]


def test_the_play_button_asks_for_its_command_once(app, project, qtbot):
    (project / "games/g").mkdir(parents=True)
    app.press("F6")
    dialog = app.window.findChild(LaunchDialog)
    dialog.template.setText(f"\"{sys.executable}\" -c \"import sys; open(sys.argv[1] + '/played', 'w')\" {{game}}")
    app.click(dialog.ok)
    app.until(lambda: "Started" in app.notices)
    assert (project / "games/g/played").exists()


def export(app, monkeypatch, kind, path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    app.window.commands[f"export-{kind}"].trigger()


def halves(pixels):
    """The numbers in two pictures that stand side by side under their headers."""
    width = pixels.shape[1] // 2
    return [number_in(pixels[30:-24, left : left + width - 12]) for left in (8, width + 4)]


@pytest.mark.slow
def test_video_picture_and_clipboard_are_the_bay_as_it_is_shown(app, monkeypatch, tmp_path):
    app.press(*"...")
    app.go(50)
    app.press("I", "Shift+Right", "O")
    app.press("Ctrl+Shift+C")
    for kind, name in (("video", "out.mp4"), ("png", "out.png"), ("html", "out.html"), ("csv", "out.csv")):
        export(app, monkeypatch, kind, tmp_path / name)
        app.until((tmp_path / name).exists)
    with av.open(str(tmp_path / "out.mp4")) as video:
        shown = [halves(each.to_ndarray(format="rgb24")) for each in video.decode(video=0)]
    assert shown == [[tick, (tick - 3) // 3] for tick in range(50, 79)]
    assert (
        halves(pixels_of(QImage(str(tmp_path / "out.png"))))
        == halves(pixels_of(QGuiApplication.clipboard().image()))
        == [78, 25]
    )


def test_a_cancelled_export_leaves_the_old_file(app, monkeypatch, tmp_path):
    path = tmp_path / "exports/out.mp4"
    path.parent.mkdir()
    path.write_text("old")
    clicked, add = threading.Event(), ClipWriter.add
    monkeypatch.setattr(ClipWriter, "add", lambda *arguments: clicked.wait(20) and add(*arguments))
    export(app, monkeypatch, "video", path)
    app.until(lambda: len(list(path.parent.iterdir())) == 2)
    next(each for each in app.window.findChildren(QPushButton) if each.text() == "Cancel" and each.isVisible()).click()
    clicked.set()
    app.until(lambda: app.window.exports.jobs.idle)
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("then", ["Return", "choose", "close"])
def test_a_reason_that_is_half_typed_when_the_time_is_up_is_kept(app, runbox, then):
    replies, queue = [], app.questions
    waiting = queue.put(Question(a=Judged.of(app.slots.a), b=Judged.of(app.slots.b), text="Which?"), replies.append)
    asked(app)
    app.press("N")
    app.qtbot.keyClicks(app.window.focusWidget(), "too flo")
    waiting.question = waiting.question.model_copy(update={"timeout": 0})
    app.until(lambda: replies)
    assert (replies[0].answer, replies[0].note) == (None, "too flo")
    app.qtbot.keyClicks(app.window.focusWidget(), "aty by 3")
    if then == "close":
        app.close()
    else:
        app.choose("a") if then == "choose" else app.press(then)
        app.until(lambda: not app.verdict.question.isVisible())
        app.settle()
    listed = runbox("verdict", "list")
    assert [[each["note"] for each in listed[kind]] for kind in ("tick_notes", "choices")] == (
        [[], ["too floaty by 3"]] if then == "choose" else [["too floaty by 3"], []]
    )


def test_with_no_arguments_in_a_godot_games_folder_it_opens_that(tmp_path, monkeypatch):
    (tmp_path / "project.godot").touch()
    monkeypatch.chdir(tmp_path)
    opened = []
    assert run([], opened.append, None) == 0
    assert opened[0].project.folder.samefile(tmp_path)
