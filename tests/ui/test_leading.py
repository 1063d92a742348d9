from PySide6.QtGui import QTextDocumentFragment

from tests import kit

FILE = """version = 1
[games.game]
lead = "air"
[games.game.measures]
height = { from = "on_floor:off", to = "on_floor:on", track = "hero.y", take = "range" }
air = { from = "on_floor:off", to = "on_floor:on", take = "ticks" }
steps = { from = "hero.y < 69", to = "hero.y > 69", take = "ticks" }
"""


def _words(page):
    return " ".join(QTextDocumentFragment.fromHtml(page).toPlainText().split())


def test_the_leading_measure_is_shown_and_the_old_height_is_corrected_by_a_click(project, launch):
    (project / "runbox.toml").write_text(FILE)
    kit.write_tracked(project, "game/gap/low", air=30)
    kit.write_tracked(project, "game/gap/high", air=45, minute=1)
    tracks = project / ".harness-out/game/gap/high/tracks.csv"
    tracks.write_text(kit.jump_tracks(45).replace("\n90,280,70,", "\n90,280,60,"))
    ui = launch()
    deltas = ui.window.deltas
    ui.until(lambda: "Correct it" in deltas.toPlainText())
    text = " ".join(deltas.toPlainText().split())
    assert text.startswith("+15 ticks air")
    assert "air (ms) 500 750 +250" in text
    assert "steps, span 2 (ticks) — 1" in text
    assert "jump to land, x 60.0 90.0 +30.0" in text
    high = ui.window.session.catalog.runs["game/gap/high"]
    ui.until(lambda: ui.window.tree.rows.numbers(high) == ("45", "+15"))
    ui.slots.show_wall(list(ui.session.catalog.runs.values()))
    ui.until(lambda: ui.canvas.caption(1, high)[1] == "45")
    ui.press("Esc", "Ctrl+Y")
    history = ui.drawer.history
    ui.until(lambda: [each.title for each in history.table.model().columns[1:3]] == ["air (ticks)", "jump to land, x"])
    assert history.plotted.currentData() == "air"

    kit.write_tracked(project, "game/ledge/far", tuning={"gravity": 1})
    ui.until(lambda: "game/ledge/far" in ui.session.catalog.runs)
    grid = ui.window.grid
    ui.until(
        lambda: "Show air (ticks) jump to land, x" in _words(grid.about(ui.session.catalog.runs["game/ledge/far"]))
    )

    deltas.followed.emit("correct")
    ui.until(lambda: "height (px)" in deltas.toPlainText() and "Correct it" not in deltas.toPlainText())
    assert (project / "runbox.toml").read_text() == FILE.replace('"range"', '"height"')


def test_history_opens_on_a_named_measure_where_no_run_has_the_usual_one(project, launch):
    (project / "runbox.toml").write_text(FILE.replace('lead = "air"\n', ""))
    for minute, name in enumerate(("low", "high")):
        kit.write_tracked(project, f"game/gap/{name}", minute=minute, events=[])
    ui = launch()
    ui.press("Ctrl+Y")
    history = ui.drawer.history
    ui.until(lambda: history.plotted.currentData() == "height")
    assert "jump to land, x" not in [each.title for each in history.table.model().columns]
