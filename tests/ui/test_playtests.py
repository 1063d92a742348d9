import pytest
from PySide6.QtWidgets import QApplication

from runbox_desktop.demo import project as demo
from runbox_desktop.ui.sources.playtest.tabs import PlaytestTabs
from tests.playtest import games
from tests.playtest.test_findings import COUNTER


def start(window, personas):
    window.window.commands["playtest"].trigger()
    dialog = QApplication.activeModalWidget()
    for name, check in dialog.personas.items():
        check.setChecked(name in personas)
    dialog.playthroughs.setValue(1)
    dialog.ok.click()
    QApplication.activeModalWidget().ok.click()
    tabs = next(each for each in window.drawer.sources if isinstance(each, PlaytestTabs))
    window.until(lambda: tabs.relevant)
    return tabs


def click_first(window, table):
    window.click(table.viewport(), table.visualRect(table.model().index(0, 0)).center())


@pytest.mark.slow
def test_a_playtest_is_started_ruled_on_and_replayed_on_a_mended_build(launch, project, runbox):
    games.script(project, COUNTER.format("raise KeyError('<b>')"))
    window = launch()
    tabs = start(window, ["explorer"])
    window.until(tabs.verify.isVisible)
    click_first(window, tabs.findings)
    assert (window.labels, window.player.showing.tick) == ([None, "shortest replay"], 2)
    window.click(tabs.rulings["confirmed"])
    window.click(tabs.comment)
    window.qtbot.keyClicks(tabs.comment, "123 bad")
    window.press("Return")
    games.script(project, COUNTER.format("pass"))
    window.click(tabs.again[0])
    window.until(lambda: window.slots.a)
    window.press("Home", "E")
    assert (window.player.showing.tick, "Steps first differ at step 2" in window.deltas) == (2, True)
    window.click(tabs.verify)
    window.until(lambda: "1 gone" in window.notices)
    (finding,) = runbox("playtest", "--resume", window.slots.a.folder)["findings"]
    assert (finding["ruling"], finding["comment"]) == ("confirmed", "123 bad")


@pytest.mark.slow
def test_a_playtest_is_cancelled_and_resumed(launch, project):
    (project / "hold").touch()
    games.script(project, COUNTER.format("while os.path.exists('hold'): time.sleep(0.02)"), timeout=60)
    window = launch()
    tabs = start(window, ["completionist"])
    window.until(lambda: "Playing" in tabs.tally.text() and tabs.playthroughs.rows)
    window.click(tabs.cancel)
    window.until(tabs.resume.isVisible)
    (project / "hold").unlink()
    window.click(tabs.resume)
    window.until(lambda: "1 of 1 playthrough" in tabs.tally.text())


def test_a_game_that_was_not_played_does_not_pass_for_one_without_findings(launch, project, runbox):
    games.script(project, "while True: input('> '); print('Huh?')")
    runbox("playtest", "g", "--personas", "explorer", "--playthroughs", 1, "--max-actions", 2)
    window = launch()
    tabs = window.window.findChild(PlaytestTabs)
    window.until(tabs.warnings.isVisible)
    assert ("not really played" in tabs.warnings.text(), "1 warning" in tabs.tally.text()) == (True, True)


@pytest.mark.slow
def test_a_playthrough_is_not_compared_with_a_whole_playtest(launch, project, runbox):
    games.script(project, COUNTER.format("raise KeyError"))
    for _ in range(2):
        runbox("playtest", "g", "--personas", "explorer", "--playthroughs", 1)
    window = launch()
    window.until(lambda: window.slots.a and window.slots.b)
    tabs = window.window.findChild(PlaytestTabs)
    click_first(window, tabs.findings)
    assert window.labels == [None, "shortest replay"]


@pytest.mark.slow
def test_a_search_s_finding_is_on_the_map_and_one_click_opens_its_clip(launch, project, runbox):
    demo.write_game(project)
    (finding,) = runbox("playtest", "dusk-hop", "--max-ticks", 80_000)["findings"]
    window = launch()
    (item,) = window.session.catalog.runs.values()
    window.slots.set_pair(None, item)
    tabs = next(each for each in window.drawer.sources if isinstance(each, PlaytestTabs))
    window.until(tabs.clip.isVisible)
    assert [mark.text for mark in item.place_map.marks] == ["1 out-of-world"]
    window.click(tabs.clip)
    window.until(lambda: window.labels == [None, "out-of-world"] and window.player.showing.tick == finding["step"])
    assert "falls out of the world" in window.notices
