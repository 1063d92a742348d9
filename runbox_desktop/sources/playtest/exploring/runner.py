"""Playing what is left of a playtest's search, proving its findings, and trying them on a later build."""

import hashlib
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from pathlib import Path

from runbox_desktop.games.harness import Harness
from runbox_desktop.sources.playtest.exploring.checkpoint import (
    CHECKPOINT_NAME,
    map_of,
    read_checkpoint,
    write_checkpoint,
)
from runbox_desktop.sources.playtest.exploring.findings import TapedFindings, proof_of
from runbox_desktop.sources.playtest.exploring.opening import ReadyGame
from runbox_desktop.sources.playtest.exploring.outings import OutingReport
from runbox_desktop.sources.playtest.exploring.proving import Prover, TapeProof
from runbox_desktop.sources.playtest.exploring.record import SearchEnding
from runbox_desktop.sources.playtest.exploring.reloading import Reloader, reloader_for
from runbox_desktop.sources.playtest.exploring.search import PlaceSearch
from runbox_desktop.sources.playtest.files import Finding, Playtest, Verified
from runbox_desktop.sources.playtest.proof import honesty

_SECONDS_BETWEEN_SAVES = 2.0
_SHARE_OF_THE_SEARCH = 0.85
_GAME_CHANGED = (
    "The search was ended, and its findings are not proved, as the game's files, its table or a scenario's tape have "
    "changed since it began. Start a new playtest. If you changed nothing, the game writes into its own folder: see "
    "what it has changed."
)
_NOT_SEARCHED = (
    "The budget went on playing the scenarios' own tapes, so no persona played. "
    "Start a new playtest with a higher --max-seconds or --max-ticks."
)


def state_of(harness: Harness, scenarios: Iterable[str]) -> str:
    """What a stored way depends on."""
    game = harness.game
    parts = [harness.fingerprint(), game.tracks, game.scene, [harness.tape_mark(each) for each in scenarios]]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class SearchRunner:
    def __init__(
        self,
        folder: Path,
        playtest: Playtest,
        ready: ReadyGame,
        progress: Callable[[float], None],
        on_met: Callable[[Finding], None],
    ) -> None:
        assert playtest.search
        self._folder, self._playtest, self._ready, self._progress = folder, playtest, ready, progress
        self._record = playtest.search
        self._findings = TapedFindings(folder, playtest, ready.bearings.grid, on_met)

    def play(self, shrink_seconds: float) -> None:
        with self._ready.pool() as pool:
            if not self._record.ended:
                with reloader_for(self._ready, self._record.budget) as reloader:
                    self._search(pool, reloader)
            (self._folder / CHECKPOINT_NAME).unlink(missing_ok=True)
            waiting = [each for each in self._playtest.findings if each.awaits]
            if self._record.ended == "changed" or (waiting and self._has_game_changed()):
                self._playtest.warnings[honesty.GAME_CHANGED] = _GAME_CHANGED
                for finding in waiting:
                    finding.awaits = None
            elif waiting:
                self._prove(pool, waiting, shrink_seconds)

    def _has_game_changed(self) -> bool:
        return state_of(self._ready.game.harness, self._record.areas) != self._record.game_state

    def _search(self, pool: Executor, reloader: Reloader | None) -> None:
        ready, record = self._ready, self._record
        personas = {name: each.chooses for name, each in self._playtest.personas.items()}
        state = read_checkpoint(self._folder, record.areas)
        search = PlaceSearch(ready.game, ready.bearings, ready.tapes, personas, record.seed, state, reloader=reloader)
        began = time.monotonic() - record.seconds
        saved_at = 0.0

        def hear(report: OutingReport) -> None:
            if not report.sighting:
                return
            # A finding keeps its first tape, so that must be one that a fresh process bears out.
            is_in_doubt = report.may_be_reloaded and not self._findings.knows(report.sighting)
            if reloader and is_in_doubt and not Prover(ready.game, ready.bearings).shows(report.sighting):
                reloader.stop()
            else:
                self._findings.meet(report.sighting, report.outing.persona)

        try:
            while not (ended := self._why_ended(search)):
                search.play_round(pool, began + record.budget.most_seconds, hear)
                self._findings.set_dead_ends(search.dead_ends(), next(iter(personas)))
                record.seconds = time.monotonic() - began
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                    self._save(search)
                    saved_at = time.monotonic()
        finally:
            self._save(search)
        if ended == "budget" and not any(name in search.state.tallies for name in personas):
            self._playtest.warnings[honesty.NOT_SEARCHED] = _NOT_SEARCHED
        record.ended = ended
        self._playtest.write(self._folder)

    def _why_ended(self, search: PlaceSearch) -> SearchEnding:
        share = self._record.budget.share_spent(self._record.seconds, search.state.ticks)
        self._progress(min(share, 1) * _SHARE_OF_THE_SEARCH)
        if self._has_game_changed():
            return "changed"
        if share >= 1:
            return "budget"
        return "bored" if search.has_run_dry else ""

    def _save(self, search: PlaceSearch) -> None:
        state = search.state
        self._record.tallies = state.tallies
        if state.missed_returns:
            evidence = f"{state.missed_returns:,} of {state.exact_returns:,} returns to a place ended somewhere else"
            self._playtest.warnings[honesty.DOES_NOT_REPLAY] = honesty.does_not_replay(evidence)
        write_checkpoint(self._folder, state)
        map_of(state.archive).write(self._folder)
        self._playtest.write(self._folder)

    def _prove(self, pool: Executor, waiting: list[Finding], shrink_seconds: float) -> None:
        prover = Prover(self._ready.game, self._ready.bearings)
        seconds = shrink_seconds * min(self._ready.jobs / len(waiting), 1)
        # All findings count, so that a resumed playtest gives each what it would have had.
        budget = self._record.budget.for_shrinking(seconds, 1 / len(self._playtest.findings))

        def prove(finding: Finding) -> TapeProof:
            return prover.prove(proof_of(self._folder, finding).sighting, budget)

        for done, (finding, proof) in enumerate(zip(waiting, pool.map(prove, waiting), strict=True), 1):
            self._findings.settle(finding, proof)
            self._progress(_SHARE_OF_THE_SEARCH + (1 - _SHARE_OF_THE_SEARCH) * done / len(waiting))


def verify_taped(
    folder: Path, playtest: Playtest, ready: ReadyGame, progress: Callable[[float], None]
) -> list[Finding]:
    prover = Prover(ready.game, ready.bearings)
    replays = honesty.DOES_NOT_REPLAY not in playtest.warnings
    states: list[Verified] = []
    for finding in playtest.findings:
        progress(len(states) / len(playtest.findings))
        state = prover.verify(proof_of(folder, finding))
        states.append(state if replays or state == "still-there" else "diverged")
    for finding, state in zip(playtest.findings, states, strict=True):
        finding.verified = state
    return playtest.findings
