"""A browser game, which is recorded as it is: its files are changed only on their way to the page."""

import glob
import hashlib
import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import is_about
from runbox_desktop.games.config.game import Game
from runbox_desktop.games.config.parameter import Tuning, Value
from runbox_desktop.games.edits import Edit, Edits, edits_of
from runbox_desktop.games.harness import Harness, Purpose
from runbox_desktop.games.live_game import Hear, LiveGame
from runbox_desktop.games.running_game import RunningGame, Watch
from runbox_desktop.games.syntax_trees import code_of
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.variables import built_in_values
from runbox_desktop.games.web import saves
from runbox_desktop.games.web.browser import USUAL_WINDOW, check_display
from runbox_desktop.games.web.dev_server import PORT, ServerPlan
from runbox_desktop.games.web.files import PACKAGES, WebFiles
from runbox_desktop.games.web.game import WebGame
from runbox_desktop.games.web.kept import KEPT
from runbox_desktop.games.web.keys import KEYS, name_in_page
from runbox_desktop.games.web.learnt import Learnt
from runbox_desktop.games.web.live import LiveWebGame
from runbox_desktop.games.web.page import PagePlan, PageStart, settings_of
from runbox_desktop.games.web.paths import GamePath
from runbox_desktop.games.web.program import find_browser
from runbox_desktop.games.web.run_files import RunFiles
from runbox_desktop.games.web.syntax import Splice, spliced
from runbox_desktop.games.web.values import Literal, line_that_sets_again, literal_at
from runbox_desktop.system.child import Launch
from runbox_desktop.system.files import file_stamp

USUAL_PAGE = "index.html"
_ON_THIS_COMPUTER = re.compile(
    r"http://(localhost|127\.0\.0\.1|\[::1\])(:([1-5]?\d{1,4}|6[0-4]\d{3}|\{port\}))?([/?].*)?"
)


class WebHarness(Harness):
    can_step = True
    can_hand_over = True
    has_display = True

    def __init__(self, name: str, game: Game, folder: Path, setting: Callable[[], str | None]) -> None:
        """`setting` gives the program that the user chose."""
        super().__init__(name, game, folder)
        self.files = WebFiles(Path(os.path.normpath(folder / game.project.replace("\\", "/"))))
        self.learnt = Learnt()
        self._setting = setting
        self._is_keeping = False

    def program(self) -> str:
        return find_browser(self._setting())

    def command(self, purpose: Purpose) -> list[str]:
        return self.game.serve or ["browser", self.game.url or self.game.project]

    def path_of(self, name: str) -> str:
        return self.game.tuning[name].path or ""

    def literal_of(self, name: str) -> Literal:
        path = GamePath.of(self.path_of(name))
        if not path.file:
            raise Refusal(f'{name} must name a file and a value in it, as in property = "src/player.js:SPEED".')
        return literal_at(self.files.script(path.file), path)

    def present(self) -> Tuning:
        values: Tuning = {}
        for name, parameter in self.game.tuning.items():
            values[name] = parameter.default
            with suppress(Refusal):
                values[name] = parameter.value_of(name, self.literal_of(name).value)
        return values

    def values_served(self, files: RunFiles) -> Tuning:
        """Refuses a value that its parameter can't have, as a run could not state it."""
        values = self.present()
        for name, parameter in self.game.tuning.items():
            path = GamePath.of(self.path_of(name))
            try:
                literal = literal_at(files.source(path.file), path)
            except Refusal:
                continue
            values[name] = parameter.value_of(f"In {path.file}, {name}", literal.value)
        return values

    def _changed(self, tuning: Tuning) -> dict[str, Value]:
        """Those that differ from the files', by their names."""
        return {name: value for name, value in tuning.items() if not is_about(self.literal_of(name).value, value)}

    def edits_to(self, tuning: Tuning) -> Edits:
        splices: dict[str, list[Splice]] = defaultdict(list)
        remarks = []
        for name, value in self._changed(tuning).items():
            literal = self.literal_of(name)
            splices[GamePath.of(self.path_of(name)).file].append(literal.splice_to(value))
            if literal.is_formula:
                remarks.append(f"{name} was written as {code_of(literal.node)}, and becomes a plain number.")
        edits = []
        for file, each in splices.items():
            before = self.files.text(file)
            edits.append(Edit(self.files.path_of(file), before, spliced(before.encode(), each).decode()))
        return edits_of(edits, remarks)

    def check(self, take: Take) -> None:
        tape = self.needed_tape(take)
        self._check_game(tape)
        for name in tape.holds if tape else ():
            name_in_page(name)
        self._run_files(take, tape)
        if take.taping:
            check_display()

    def _check_game(self, tape: Tape | None) -> None:
        self.program()
        if self.game.url and not _ON_THIS_COMPUTER.fullmatch(self.game.url):
            raise Refusal(f'The url of {self.name} is not on this computer. Write one such as "http://localhost:5173".')
        if self.game.serve and not self.game.url:
            raise Refusal(f'{self.name} has “serve” and no “url”. Add one such as "http://localhost:5173".')
        if not self.game.url:
            self.files.path_of(self._page(tape).partition("?")[0])
        if self.game.signals:
            name = next(iter(self.game.signals))
            raise Refusal(f'The event {name} must be a moment of a track, as in {name} = "on_floor:off".')
        paths = [self.path_of(name) for name in self.game.tuning]
        places = {
            (GamePath.of(self.path_of(name)).file, self.literal_of(name).node.start_byte) for name in self.game.tuning
        }
        if len(places) < len(paths):
            raise Refusal(f"Two parameters of {self.name} name the same value. Remove one from runbox.toml.")

    def _page(self, tape: Tape | None) -> str:
        scene = tape.start.scene if tape and tape.start else None
        return (scene or self.game.page or ("" if self.game.url else USUAL_PAGE)).replace("\\", "/").removeprefix("./")

    def _run_files(self, take: Take, tape: Tape | None) -> RunFiles:
        values = {self.path_of(name): value for name, value in self._changed(take.tuning).items()}
        read = [*self.game.tracks.values(), *map(self.path_of, self.game.tuning)]
        if tape and tape.start:
            read += tape.start.set
        return RunFiles(self.files, values, read, survey=take.survey)

    def plan_for(self, take: Take, tape: Tape | None, watch: Watch) -> PagePlan:
        """It starts the game's server if need be, so the caller must have entered `KEPT`."""
        self._check_game(tape)
        if take.real_saves:
            storage = saves.read_saves(saves.own_saves(self.folder, self.name))
        else:
            storage = saves.read_saves(self.saves_path(take.scenario)) if tape else {}
        start = PageStart(
            seed=built_in_values(self.name, take, None)["seed"],
            first_tick=tape.first_tick if tape and not take.taping else 0,
            tracks={name: GamePath.of(path).code for name, path in self.game.tracks.items()},
            at_start=settings_of(tape.start.set) if tape and tape.start else [],
            storage=storage,
            draws=take.pictures or take.drawn or take.taping or self.learnt.reads_pixels,
            pictures=take.pictures and not take.taping,
            survey=take.survey,
            with_view=take.with_view,
        )
        upstream = None
        if self.game.url:
            server = ServerPlan(self.game.url, tuple(self.game.serve or ()), self.files.folder, self._files_mark())
            upstream = KEPT.server_url(server, watch.check_cancelled)
        place = urlsplit(urljoin(upstream or "/", quote(self._page(tape), safe="/?=&")))
        address = (place.path or "/") + (f"?{place.query}" if place.query else "")
        window = (tape.window if tape else None) or USUAL_WINDOW
        return PagePlan(start, self._run_files(take, tape), address, upstream, window)

    def run(self, take: Take, folder: Path, watch: Watch) -> RunningGame:
        return WebGame(self, take, folder, watch)

    def start_ahead(self, take: Take, workplace: Path) -> None:
        """The browser of the last take stays, however long it is until the next."""
        if not self._is_keeping:
            self._is_keeping = True
            KEPT.enter()

    def end_waiting(self) -> None:
        if self._is_keeping:
            self._is_keeping = False
            KEPT.leave()

    def by_hand(self, folder: Path, hear: Hear) -> LiveGame:
        return LiveWebGame(self, hear)

    def launch_to_play(self, take: Take) -> Launch:
        self._check_game(None)
        check_display()
        request = {"game": self.name, "tuning": take.tuning, "program": self.program()}
        command = [sys.executable, "-P", "-m", "runbox_desktop.games.web.playing"]
        return Launch(command, self.folder, {"RUNBOX_PLAY": json.dumps(request)})

    def copy_caches_of(self, today: Harness) -> None:
        """The copy has no packages of its own, so it gets a link to today's."""
        assert isinstance(today, WebHarness)
        if self.game.url and PORT not in self.game.url:
            raise Refusal(f"The server at {self.game.url} may have today's game. Write {PORT} in “url” and “serve”.")
        packages, link = today.files.folder / PACKAGES, self.files.folder / PACKAGES
        if self.game.url and os.path.isdir(packages) and not os.path.lexists(link):
            _refuse_own_packages(packages)
            try:
                link.symlink_to(packages, target_is_directory=True)
            except OSError as error:
                raise Refusal(f"{packages} can't be linked into the commit's copy: {error.strerror}.") from error

    def parameters_lacking(self, today: Harness) -> list[str]:
        lacking = []
        for name in self.game.tuning:
            try:
                self.literal_of(name)
            except Refusal:
                lacking.append(name)
        return lacking

    def _files_mark(self) -> str:
        paths = (self.files.folder / name for name in self.files.names() if not name.endswith(".toml"))
        return _mark_of(list(paths))

    def fingerprint(self) -> str:
        saved = (self.folder / "tapes").glob(f"{glob.escape(self.name)}/*.saves/*")
        return f"{self._files_mark()} {_mark_of([*saved, Path(self.program())])} {self.game.url} {self.game.page}"

    def input_names(self) -> list[str]:
        return list(dict.fromkeys([*self.game.keys, *super().input_names()]))

    def keys_in_use(self) -> list[str]:
        return [name for name in self.input_names() if name in KEYS]

    def likely_unsteadiness(self) -> str | None:
        return self.learnt.likely_unsteadiness(self.files)

    def where_set_again(self, name: str) -> str | None:
        path = GamePath.of(self.path_of(name))
        last_name = re.split(r"[:./]", path.text)[-1].partition("@")[0]
        line = line_that_sets_again(self.files.script(path.file), self.literal_of(name), last_name)
        return f"{path.file}, line {line}" if line else None


def _mark_of(paths: list[Path]) -> str:
    return hashlib.sha256(ascii([(str(each), file_stamp(each)) for each in paths]).encode()).hexdigest()


def _refuse_own_packages(packages: Path) -> None:
    """A workspace's own packages are links out of node_modules, and would lead a commit's copy to today's code."""
    real_packages = Path(os.path.realpath(packages))
    for package in (*packages.glob("*"), *packages.glob("@*/*")):
        target = Path(os.path.realpath(package))
        if not target.is_relative_to(real_packages) and PACKAGES not in target.parts:
            raise Refusal(
                f"{package} is a link to {target}, so that commit would play with today's code. "
                "Check the commit out, and record it there."
            )
