"""Nothing but the pictures tells the two runs of a blind choice apart."""

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QAction, QPainter
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QPlainTextEdit, QTextEdit, QWidget

from runbox_desktop.ui.state.notices import Notice
from tests.kit import write_run
from tests.ui.driver import pixels_of

TELLING = ("quokka", "wombat", "7331", "9449", "2118", "613", "827", "springy", "+23", "−23")


@pytest.fixture
def app(launch, project, clips, runbox):
    for minute, (name, reach, at, gravity) in enumerate((("quokka", 7331, 10, 613), ("wombat", 9449, 33, 827))):
        events = [{"frame": at, "name": "jump", "x": 0}, {"frame": at + 30, "name": "land", "x": reach}]
        write_run(project, f"g/s/{name}", clips("plain.mp4"), minute=minute, events=events, tuning={"g": gravity})
    runbox("verdict", "set", "wombat", "liked", "--note", "springy")
    runbox("verdict", "note", "quokka", "12", "springy")
    return launch()


def told(app, monkeypatch):
    """What is in any visible text, any painted text, any tooltip and any menu."""
    texts, draw = [app.window.windowTitle()], QPainter.drawText

    def spy(painter, *arguments):
        texts.extend(each for each in arguments if isinstance(each, str))
        return draw(painter, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(QPainter, "drawText", spy)
        for widget in (app.canvas, app.timeline):
            widget.restyle()
        app.window.grab()
    for widget in (each for each in app.window.findChildren(QWidget) if each.isVisible()):
        texts += [widget.toolTip(), widget.accessibleName(), widget.accessibleDescription()]
        if isinstance(widget, QLabel | QAbstractButton | QLineEdit):
            texts.append(widget.text())
        if isinstance(widget, QTextEdit | QPlainTextEdit):
            texts.append(widget.toPlainText())
    texts += [f"{action.text()} {action.toolTip()}" for action in app.window.findChildren(QAction)]
    for widget, tip_at in ((app.timeline, app.timeline.describe), (app.canvas, app.canvas._tip_at)):
        texts += [tip_at(QPointF(x, y)) for x in range(0, widget.width(), 9) for y in range(0, widget.height(), 9)]
    return {word for word in TELLING if any(word in text for text in texts)}


def test_no_label_or_number_is_anywhere_to_be_seen(app, monkeypatch):
    app.window.commands["align"].trigger()
    app.session.notices.tell(Notice("“quokka” was written again.", topic="slots", stays=True))
    assert told(app, monkeypatch) >= {"quokka", "wombat", "2118", "613", "springy", "−23"}
    app.press("Shift+H")
    app.session.notices.tell(Notice("“wombat” could not be kept.", error=True, topic="kept"))
    assert told(app, monkeypatch) == set()
    assert "Something went wrong" in app.notices
    app.choose("a")
    assert ("quokka" in app.notices, "“wombat” could not be kept" in app.notices) == (True, True)


def test_the_timeline_of_an_aligned_pair_is_the_same_either_way_round(app, monkeypatch):
    app.window.commands["align"].trigger()
    seen = {}
    for side in (0, 1):
        monkeypatch.setattr("secrets.randbits", lambda _, side=side: side)
        app.slots.offer(*map(app.session.catalog.find, ("quokka", "wombat")), blind=True, playing=False)
        app.until(lambda: not app.window.bay.busy)
        transport = app.player.transport
        seen[app.labels[0]] = transport.first, transport.last, transport.tick, pixels_of(app.timeline.grab().toImage())
    one, other = seen["quokka"], seen["wombat"]
    assert one[:3] == other[:3] == (0, 112 + 23, 0)
    assert (one[3] == other[3]).all()


@pytest.mark.parametrize("side", [0, 1])
def test_the_same_pictures_stay_when_an_aligned_pair_is_swapped_or_revealed(app, monkeypatch, side):
    monkeypatch.setattr("secrets.randbits", lambda _: side)
    app.window.commands["align"].trigger()
    app.press("Shift+H")
    app.go(50)
    assert dict(zip(app.labels, app.numbers(), strict=True)) == {"quokka": 27, "wombat": 50}
    for command in ("swap", "blind"):
        app.window.commands[command].trigger()
        app.settle()
        assert dict(zip(app.labels, app.numbers(), strict=True)) == {"quokka": 27, "wombat": 50}
