"""The findings of a search. Each is stored with its tape as soon as it is met, and is shrunk and proved at the end."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.tape import Tape
from runbox_desktop.sources.playtest.exploring.places import PlaceGrid
from runbox_desktop.sources.playtest.exploring.proving import TapeProof
from runbox_desktop.sources.playtest.exploring.sightings import Sighting
from runbox_desktop.sources.playtest.exploring.tape_shrinking import presses_in
from runbox_desktop.sources.playtest.files import NAME, Finding, Playtest, finding_id
from runbox_desktop.sources.playtest.screen import Trouble
from runbox_desktop.system.files import write_text

_MOST_ERRORS = 100
_MOST_OF_ANOTHER_KIND = 10
"""A level with no fence has a fall at every edge."""


def proof_of(folder: Path, finding: Finding) -> TapeProof:
    """A stored finding, as the prover takes it."""
    path = finding.tape_in(folder)
    tape = Tape.read(path) if path else None
    if tape is None or finding.scenario is None or finding.kind == "impression":
        raise Refusal(f"The finding {finding.id} has no tape in {folder}. Run a new playtest.")
    sighting = Sighting(finding.kind, finding.sign, finding.title, finding.scenario, tape, finding.step, finding.place)
    return TapeProof(sighting, finding.status == "reproduced", finding.approach)


def _earlier_findings(folder: Path, game: str) -> list[Finding]:
    """Those that the game's other searches know by a place, each as it was first met."""
    playtests = []
    for path in folder.parent.glob(f"*/{NAME}"):
        with suppress(Refusal):
            if path.parent != folder:
                playtests.append(Playtest.at(path.parent))
    firsts: dict[str, Finding] = {}
    for playtest in sorted(playtests, key=lambda each: each.started_at):
        for finding in playtest.findings:
            if playtest.game == game and finding.place and finding.kind != "error":
                firsts.setdefault(finding.id, finding)
    return list(firsts.values())


class TapedFindings:
    def __init__(self, folder: Path, playtest: Playtest, grid: PlaceGrid, on_met: Callable[[Finding], None]) -> None:
        self._folder, self._playtest, self._grid, self._on_met = folder, playtest, grid, on_met
        self._earlier = _earlier_findings(folder, playtest.game)

    def meet(self, sighting: Sighting, persona: str) -> None:
        """To meet one again, as a resumed search may, changes nothing."""
        findings = self._playtest.findings
        sighting = self._signed_as_before(sighting)
        if known := next((each for each in findings if self._is_of(each, sighting)), None):
            known.seen_in.setdefault(persona, sighting.tick)
            return
        most = _MOST_ERRORS if sighting.kind == "error" else _MOST_OF_ANOTHER_KIND
        if len([each for each in findings if each.kind == sighting.kind]) >= most:
            self._playtest.warnings[f"more-{sighting.kind}"] = (
                f"Only the first {most} of the kind {sighting.kind} are kept."
            )
            return
        assert self._playtest.search
        finding = Finding(
            id=finding_id(self._playtest.game, Trouble(sighting.kind, sighting.title, sighting.sign)),
            kind=sighting.kind,
            status="unconfirmed",
            title=sighting.title,
            sign=sighting.sign,
            playthrough=persona,
            step=sighting.tick,
            seed=self._playtest.search.seed,
            persona=persona,
            repro=[],
            seen_in={persona: sighting.tick},
            awaits="proof",
            is_shortest=False,
        )
        self._store(finding, sighting)
        findings.append(finding)
        self._playtest.write(self._folder)
        self._on_met(finding)

    def knows(self, sighting: Sighting) -> bool:
        sighting = self._signed_as_before(sighting)
        return any(self._is_of(each, sighting) for each in self._playtest.findings)

    def set_dead_ends(self, sightings: Sequence[Sighting], persona: str) -> None:
        """One that a later outing got out of is taken back."""
        sightings = list(map(self._signed_as_before, sightings))
        for finding in list(self._playtest.findings):
            if finding.kind == "dead-end" and not any(self._is_of(finding, each) for each in sightings):
                self._playtest.findings.remove(finding)
        for sighting in sightings:
            self.meet(sighting, persona)

    def settle(self, finding: Finding, proof: TapeProof) -> None:
        self._store(finding, proof.sighting)
        finding.status = "reproduced" if proof.is_reproduced else "flaky"
        finding.approach = proof.approach
        finding.is_shortest = proof.is_shortest
        finding.awaits = None
        self._playtest.write(self._folder)

    def _signed_as_before(self, sighting: Sighting) -> Sighting:
        """A fault is met a little elsewhere each time. It keeps its first sign, and so its id and its ruling."""
        earlier = next((each for each in self._earlier if self._is_of(each, sighting)), None)
        return sighting._replace(sign=earlier.sign) if earlier else sighting

    def _is_of(self, finding: Finding, sighting: Sighting) -> bool:
        stored = sighting._replace(sign=finding.sign, position=finding.place)
        return finding.kind == sighting.kind and stored.is_same_as(sighting, self._grid)

    def _store(self, finding: Finding, sighting: Sighting) -> None:
        finding.scenario = sighting.scenario
        finding.title = sighting.title
        finding.step = sighting.tick
        finding.place = tuple(round(each, 3) for each in sighting.position)
        finding.repro = [f"{name} {hold.first}–{hold.release}" for name, hold in presses_in(sighting.tape)]
        path = finding.tape_in(self._folder)
        assert path
        write_text(path, sighting.tape.as_toml)
