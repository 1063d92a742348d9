"""A browser game in a person's hands. Starting again loads the page in the window that is open."""

import threading
from collections import deque
from contextlib import ExitStack, closing, suppress
from typing import TYPE_CHECKING

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.config.parameter import Tuning
from runbox_desktop.games.linked.inputs import changes_of
from runbox_desktop.games.live_game import Ended, Hear, LiveGame
from runbox_desktop.games.protocol import Pressed
from runbox_desktop.games.running_game import GameFault, Watch
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.web import page
from runbox_desktop.games.web.browser import Browser, BrowserGone, Tab, check_display
from runbox_desktop.games.web.kept import KEPT
from runbox_desktop.games.web.keys import for_the_page

if TYPE_CHECKING:
    from runbox_desktop.games.web.harness import WebHarness

_LISTENING_SECONDS = 0.03


class _Stopping(Exception):
    pass


class LiveWebGame(LiveGame):
    def __init__(self, harness: "WebHarness", hear: Hear) -> None:
        self._harness, self._hear = harness, hear
        self._window = ExitStack()
        self._tab: Tab | None = None
        self._listener: threading.Thread | None = None
        self._is_stopping = threading.Event()
        self._calls: deque[tuple[object, ...]] = deque()
        """They wait for the listener, so that a page that hangs holds up nobody else."""

    @property
    def is_linked(self) -> bool:
        return True

    def start(self, take: Take, turn: int, label: str, watch: Watch) -> None:
        check_display()
        self._stop_listening()
        try:
            tab = self._load(take, watch)
        except (GameFault, BrowserGone) as fault:
            self.close()
            raise Refusal(f"The game could not be started. {fault}") from fault
        self._calls = deque([("put", turn, label, []), ("letPersonPlay",)])
        self._listener = threading.Thread(target=self._listen, args=(tab, turn), name="by hand", daemon=True)
        self._listener.start()

    def change(self, values: Tuning, turn: int, label: str) -> None:
        by_path = {self._harness.path_of(name): value for name, value in values.items()}
        self._calls.append(("put", turn, label, page.settings_of(by_path)))

    def show(self, label: str) -> None:
        self._calls.append(("label", label))

    def close(self) -> None:
        self._stop_listening()
        self._tab = None
        self._window.close()

    def _load(self, take: Take, watch: Watch) -> Tab:
        """Plays the tape up to where the person takes over."""
        if self._tab is None or self._tab.is_closed:
            self.close()
            KEPT.enter()
            self._window.callback(KEPT.leave)
        tape = Tape.read(self._harness.tape_path(take.scenario))
        plan = self._harness.plan_for(take, tape, watch)
        changes = {"draws": True, "pictures": False, "samples": False, "by_hand": True}
        plan = plan._replace(start=plan.start.model_copy(update=changes))
        if self._tab is None:
            browser = self._window.enter_context(closing(Browser(self._harness.program(), plan.window)))
            self._tab = self._window.enter_context(closing(browser.new_tab()))
        report = page.load(self._tab, plan, watch.check_cancelled)
        if tape:
            inputs = for_the_page(each for each in changes_of(tape) if each.tick < tape.first_tick)
            report = page.call(self._tab, watch.check_cancelled, "play", tape.first_tick, inputs)
        if report.left_for:
            raise GameFault(f"The page left for {report.left_for} before the scenario began. Name that as “page”.")
        return self._tab

    def _stop_listening(self) -> None:
        if self._listener:
            self._is_stopping.set()
            self._listener.join()
            self._is_stopping.clear()
            self._listener = None

    def _listen(self, tab: Tab, turn: int) -> None:
        try:
            with suppress(_Stopping):
                self._pass_on_messages(tab, turn)
        except BrowserGone:
            self._hear(Ended("The game was closed."))
        except GameFault as fault:
            self._hear(Ended(str(fault), is_fault=True))

    def _pass_on_messages(self, tab: Tab, turn: int) -> None:
        while self._calls or not self._is_stopping.wait(_LISTENING_SECONDS):
            name, *arguments = self._calls.popleft() if self._calls else ("report",)
            report = page.call(tab, self._check_listening, str(name), *arguments)
            for message in report.messages:
                if message.kind == "in_hand":
                    turn = message.turn
                self._hear(message)
            # Many games load their page again to start again.
            if report.left_for:
                self._hear(Pressed(kind="pressed", button="again", turn=turn))
                return

    def _check_listening(self) -> None:
        if self._is_stopping.is_set():
            raise _Stopping
