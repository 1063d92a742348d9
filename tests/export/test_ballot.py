"""A ballot keeps all that a colleague said.

The pages are served on loopback, as a busy Chromium sometimes gives a reloaded file an empty localStorage.
"""

import json
import socket
import threading
import time
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests import kit
from tests.export.reader import READER
from tests.export.screens import PATIENCE_SECONDS
from tests.export.visitor import Visitor
from tests.kit import write_run

pytestmark = pytest.mark.engine

PRESS_HOME = 'dispatchEvent(new KeyboardEvent("keydown", { key: "Home" }));'


class Colleague(Visitor):
    """Reads a ballot in the browser's present tab."""

    def __init__(self, browser, url):
        super().__init__(browser)
        self.url = url

    def open(self):
        self.browser.open(self.url)

    def type(self, field, text):
        self.run(f"element({field!r}).focus()")
        self.browser.type(text)
        self.run(f"element({field!r}).blur()")

    def typed(self, field):
        return self.run(f"return element({field!r}).value")

    def progress(self):
        return self.run('return element("saved").textContent')

    def wait_for_progress(self, words):
        self.run(f'await until(() => element("saved").textContent.startsWith({words!r}))')

    def choose(self, answer):
        """Clicks until it counts, as a click is ignored while a pair is new."""
        self.run(f"""
        const before = element("saved").textContent;
        await until(() => {{
          document.querySelector("#answers button[value={answer}]").click();
          return element("saved").textContent !== before;
        }})""")

    def save(self):
        """Returns the name and the content of the file that the page hands to the browser."""
        name, text = self.run("""
        let content, name;
        const createUrl = URL.createObjectURL;
        URL.createObjectURL = (blob) => createUrl(content = blob);
        HTMLAnchorElement.prototype.click = function () { name = this.download; };
        element("save").click();
        return [name, await content.text()]""")
        return name, json.loads(text)

    def saved_answers(self):
        return [(choice["answer"], choice["note"]) for choice in self.save()[1]["choices"]]


class Site(ThreadingHTTPServer):
    """When it closes, it also ends the idle connections that Chromium opens ahead of need."""

    def __init__(self, folder):
        self._connections = []
        super().__init__(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))

    def process_request(self, request, client_address):
        self._connections.append(request)
        super().process_request(request, client_address)

    def server_close(self):
        for connection in self._connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        super().server_close()


@pytest.fixture
def site(tmp_path):
    """The URL at which the test's folder is served."""
    with Site(tmp_path) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def ballot_of(runbox, project, browser, site, tmp_path):
    """Opens a ballot of so many runs. Without clips, it is quick to export."""

    def ballot_of(runs):
        for minute in range(runs):
            write_run(project, f"g/s/run-{minute}", minute=minute)
        runbox("export", "gallery", "--ballot", "-o", tmp_path / "ballot.html")
        colleague = Colleague(browser, f"{site}/ballot.html")
        colleague.open()
        return colleague

    yield ballot_of
    browser.open("about:blank")


def test_the_choices_are_saved_for_the_pictures_that_were_shown(runbox, project, browser, screen, ballot_of, tmp_path):
    for first in (0, 1000, 2000):
        clip = kit.write_clip(tmp_path / "c.mp4", draw=lambda index, first=first: kit.numbered(first + index))
        write_run(project, f"g/s/from-{first}", clip)
    colleague = ballot_of(0)
    for _ in range(3):
        browser.reload()
        [[_, a, b]] = browser.run(PRESS_HOME + READER + "look(); return seen")
        colleague.type("why", "higher")
        colleague.choose("a" if a > b else "b")
    colleague.type("name", "A tester")
    browser.download(lambda: colleague.tap("#save"), tmp_path / "saved/ballot-A-tester.json")
    assert runbox("verdict", "import", tmp_path / "saved/ballot-A-tester.json") == {"added": 3}
    listed = runbox("verdict", "list")
    wins = [(each["label"], each["won"]) for each in listed["tally"]]
    assert wins == [("from-2000", 2), ("from-1000", 1), ("from-0", 0)]
    assert {(each["by"], each["note"]) for each in listed["ballots"]} == {("A tester", "higher")}


def test_the_pictures_the_answers_and_at_the_end_save_are_in_sight(
    project, clips, browser, screen, ballot_of, tmp_path
):
    for name in ("one", "two"):
        write_run(project, f"g/s/{name}", clips("plain.mp4"))
    colleague = ballot_of(0)
    assert colleague.out_of_sight(".A canvas", ".B canvas", "#why", "#choices", "#play") == []
    colleague.tap("#why")
    browser.type("1 more hop")
    browser.press("Enter")
    deadline = time.monotonic() + PATIENCE_SECONDS
    while colleague.progress() == "0 of 1 chosen." and time.monotonic() < deadline:
        colleague.tap("#choices .B")
    assert colleague.out_of_sight("#name", "#save", "#saved") == []
    colleague.tap("#name")
    browser.type("Ann")
    browser.download(lambda: browser.press("Enter"), path := tmp_path / "saved/ballot-Ann.json")
    assert [(each["answer"], each["note"]) for each in json.loads(path.read_text())["choices"]] == [("b", "1 more hop")]


def test_space_pauses_and_never_presses_the_answer_that_has_the_focus(browser, ballot_of):
    colleague = ballot_of(3)
    # Ticks follow the clock, so by this one the pair is no longer new.
    colleague.run('await until(() => Number(element("tick").textContent) > 40)')
    colleague.run('element("why").focus()')
    browser.press("Tab")
    assert colleague.run("return document.activeElement.value") == "a"
    browser.press(" ")
    colleague.run('await until(() => element("play").textContent === "Play")')
    assert colleague.progress() == "0 of 3 chosen."


def test_two_tabs_fill_in_one_ballot(browser, ballot_of):
    colleague = ballot_of(4)
    first_tab = browser.tab
    browser.new_tab()
    second_tab = browser.tab
    colleague.open()
    browser.switch_to(first_tab)
    for _ in range(5):
        colleague.choose("a")
    colleague.type("name", "Ann")
    browser.switch_to(second_tab)
    colleague.wait_for_progress("5 of 6")
    colleague.run('await until(() => element("name").value === "Ann")')
    for _ in range(5):
        colleague.tap("#later")
    colleague.choose("b")
    browser.open("about:blank")
    browser.switch_to(first_tab)
    colleague.wait_for_progress("All are chosen")
    browser.reload()
    assert colleague.saved_answers() == [("a", "")] * 5 + [("b", "")]


def test_the_next_readers_answer_leaves_a_saved_ballot_whole(browser, ballot_of):
    colleague = ballot_of(3)
    colleague.choose("a")
    colleague.choose("b")
    colleague.type("name", "Ann")
    anns_file = colleague.save()
    browser.reload()
    assert (colleague.progress(), colleague.typed("name")) == ("0 of 3 chosen.", "")
    colleague.choose("tie")
    browser.reload()
    colleague.type("name", "Bob")
    assert colleague.saved_answers() == [("tie", "")]
    browser.reload()
    offers = colleague.run('return [...element("resume").children].map((each) => each.textContent)')
    assert offers == ["Go on as Ann", "Go on as Bob"]
    colleague.tap("#resume button")
    assert colleague.save() == anns_file


def test_a_second_file_under_one_name_also_has_the_earlier_choices(browser, ballot_of):
    colleague = ballot_of(3)
    colleague.choose("a")
    colleague.choose("b")
    colleague.type("name", "Ann")
    colleague.save()
    browser.reload()
    colleague.choose("tie")
    colleague.type("name", "ann ")
    assert colleague.saved_answers() == [("tie", ""), ("b", "")]


def test_what_is_typed_before_choosing_outlasts_a_reload_and_another_pair(browser, ballot_of):
    colleague = ballot_of(3)
    colleague.type("name", "Ann")
    colleague.type("why", "floaty")
    browser.reload()
    assert (colleague.typed("name"), colleague.typed("why")) == ("Ann", "floaty")
    colleague.tap("#later")
    assert colleague.typed("why") == ""
    colleague.tap("#earlier")
    colleague.choose("a")
    assert colleague.saved_answers() == [("a", "floaty")]


def test_after_back_a_reason_stays_with_its_own_pair(browser, ballot_of, site):
    colleague = ballot_of(3)
    colleague.type("name", "Ann")
    colleague.tap("#later")
    colleague.type("why", "about the second")
    browser.open(site)
    browser.go_back()
    colleague.choose("a")
    colleague.choose("b")
    assert colleague.saved_answers() == [("a", ""), ("b", "about the second")]


def test_a_ballot_works_where_nothing_can_be_stored(ballot_of):
    colleague = ballot_of(3)
    colleague.type("why", "stored")
    colleague.run('Storage.prototype.setItem = () => { throw new Error("full"); }')
    colleague.type("why", " and not")
    colleague.choose("a")
    colleague.type("name", "Ann")
    assert colleague.saved_answers() == [("a", "stored and not")]


def test_after_back_a_gallery_names_the_game_that_it_shows(runbox, project, browser, site, tmp_path):
    write_run(project, "one/s/run", minute=1, label="of one")
    write_run(project, "two/s/run", label="of two")
    runbox("export", "gallery", "-o", tmp_path / "gallery.html")
    browser.open(f"{site}/gallery.html")
    browser.press("Tab")
    browser.run('document.getElementById("scenarios").focus()')
    browser.press("ArrowDown")
    read = """
    await new Promise(requestAnimationFrame);
    return [document.getElementById("scenarios").value, document.querySelector(".A h2").textContent]"""
    assert browser.run(read) == ["two / s (1)", "of two"]
    browser.open(site)
    browser.go_back()
    assert browser.run(read) == ["one / s (1)", "of one"]
