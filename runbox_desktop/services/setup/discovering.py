"""Learning from one tape which node is the player, and which numbers move it."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ValidationError

from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.tracks.designer_measures import designer_measures
from runbox_desktop.games.config.project_file import NAME
from runbox_desktop.games.engine import HERO, Engine, GameNumber, is_place_broken
from runbox_desktop.games.harness import Harness
from runbox_desktop.games.protocol import SurveyedNode
from runbox_desktop.games.running_game import GameFault
from runbox_desktop.games.table import engine_named
from runbox_desktop.games.tape import Tape
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import Progress, usual_jobs
from runbox_desktop.services.setup.effects import Motion, distances, effect_of
from runbox_desktop.services.setup.player import find_player
from runbox_desktop.services.setup.ranking import Ranked, rank, with_ticks, worth
from runbox_desktop.services.setup.trials import Outcome, Report, Trials, prepare
from runbox_desktop.system.files import write_text
from runbox_desktop.system.folders import user_folder

NO_PLAYER = "Nothing in the game moves with this tape's input. Play it again, and move the player for a few seconds."
NO_NAMED_NUMBER = "No number with a name moves the player. In the window, Add a Number gives a name to one in a script."
_MOST_SECONDS = 60
_FEW_NAMED = 5
"""With fewer numbers ticked, the bare ones are tried too."""
_VISIBLE_SHARE = 0.05
"""A difference of this share of the player's reach is easy to see."""


class Discovery(BaseModel, frozen=True, defer_build=True):
    version: Literal[1] = 1
    scenario: str
    player: str
    numbers: list[Ranked]
    """The largest effect comes first."""
    fields: dict[str, Any]
    """The player's tracks, events, measures and lead, as runbox.toml would have them."""
    scripts: list[str]
    reach: float
    replaces_tracks: bool
    """The tracks in runbox.toml do not follow a player."""
    remarks: list[str]

    @property
    def ticked(self) -> list[Ranked]:
        return [each for each in self.numbers if each.is_ticked]

    def with_number(self, old_path: str, new: GameNumber) -> "Discovery":
        """For a bare number that has been given a name."""
        numbers = [each._replace(number=new) if each.number.path == old_path else each for each in self.numbers]
        return self.model_copy(update={"numbers": numbers})


class FoundPlayer(NamedTuple):
    node: SurveyedNode
    outcome: Outcome
    """The survey of the whole tape, with the tracks of runbox.toml."""


def engine_for(harness: Harness) -> Engine:
    if harness.game.engine is None:
        raise Refusal(f"The numbers of a game with a record command can't be found for you. List them in {NAME}.")
    return engine_named(harness.game.engine)


def discover(project: Project, harness: Harness, scenario: str, progress: Progress, report: Report) -> Discovery:
    engine_for(harness)
    take = harness.start().take(scenario, {})
    harness.check_scenario(scenario)
    harness.check(take._replace(pictures=False))
    tape = harness.needed_tape(take)
    assert tape
    prepare(harness, progress, report)
    report("Finding the player", None)
    trials = Trials(project, harness, take, progress.check_cancelled)
    try:
        outcome = trials.survey(tape)
    except GameFault as fault:
        raise Refusal(str(fault)) from fault
    player = find_player(trials, tape, outcome)
    if player is None:
        raise Refusal(NO_PLAYER)
    return rank_numbers(trials, scenario, tape, FoundPlayer(player, outcome), report)


def rank_numbers(trials: Trials, scenario: str, tape: Tape, player: FoundPlayer, report: Report) -> Discovery:
    """It is also kept for `kept_discovery`."""
    harness, rate = trials.harness, player.outcome.tick_rate
    report("Trying the numbers", 0)
    files = engine_for(harness).player_files(harness, player.outcome.survey, player.node)
    tape = tape._replace(ticks=min(tape.ticks, tape.first_tick + _MOST_SECONDS * rate))
    try:
        usual, again = (Motion.of(trials.changed(tape, files.pose, {}).rows, rate) for _ in range(2))
        measures = designer_measures(trials.tracked(tape, files.fields["tracks"]), HERO)
    except GameFault as fault:
        raise Refusal(str(fault)) from fault
    remarks = []
    by_chance = np.flatnonzero(distances(usual, again))
    if len(by_chance):
        remarks.append(f"Two replays differ by themselves from tick {by_chance[0]}, so the ranking is less sure.")
        if usual.until(max(by_chance[0], 1)).reach > _VISIBLE_SHARE * usual.reach:
            usual = usual.until(by_chance[0])
    noise = effect_of(usual, again)

    def attempt(values: Mapping[str, int | float]) -> float | None:
        try:
            rows = trials.changed(tape, files.pose, values).rows
        except GameFault:
            return None
        if any(map(is_place_broken, rows)):
            return None
        effect = effect_of(usual, Motion.of(rows, rate))
        return effect if effect > 2 * noise else 0

    named = [each for each in files.numbers if not each.code]
    ranked = rank(named, attempt, usual_jobs(), lambda share: report("Trying the numbers", share))
    if sum(each.is_ticked for each in with_ticks(ranked)) < _FEW_NAMED:
        bare = [each for each in files.numbers if each.code]
        ranked += rank(bare, attempt, usual_jobs(), lambda share: report("Trying the numbers without a name", share))
    ranked = with_ticks(ranked)
    if not any(each.is_ticked for each in ranked):
        remarks.append(NO_NAMED_NUMBER)
    fields = files.fields | {"measures": measures}
    if "height" in measures:
        fields["lead"] = "height"
    discovery = Discovery(
        scenario=scenario,
        player=files.path,
        numbers=ranked,
        fields=fields,
        scripts=files.scripts,
        reach=usual.reach,
        replaces_tracks=not follows_a_player(player.outcome),
        remarks=remarks,
    )
    keep(harness, discovery)
    return discovery


def remarks_beside_the_list(remarks: list[str]) -> list[str]:
    """The list of numbers itself says what to do if none is ticked."""
    return [each for each in remarks if each != NO_NAMED_NUMBER]


def follows_a_player(outcome: Outcome) -> bool:
    """Whether one of the tracks of runbox.toml is a point that moves."""
    names = [name for name in outcome.rows[0] if name.endswith((".x", ".y", ".z"))]
    own = [name for name in names if not name.startswith(("camera.", "input."))]
    if f"{HERO}.x" in own:
        own = [name for name in own if name.startswith(f"{HERO}.")]
    return any(len({row[name] for row in outcome.rows if row[name]}) > 1 for name in own)


def keep(harness: Harness, discovery: Discovery) -> None:
    with suppress(OSError):
        _cache_file(harness).parent.mkdir(parents=True, exist_ok=True)
        write_text(_cache_file(harness), discovery.model_dump_json())


def kept_discovery(harness: Harness) -> Discovery | None:
    """The game's last one, with the values that the files have now. No game is started."""
    try:
        kept = Discovery.model_validate_json(_cache_file(harness).read_bytes())
    except (OSError, ValidationError):
        return None
    now = engine_for(harness).as_they_are_now(harness, [each.number for each in kept.numbers])
    numbers = [each._replace(number=number) for each, number in zip(kept.numbers, now, strict=True) if number]
    return kept.model_copy(update={"numbers": numbers})


def _cache_file(harness: Harness) -> Path:
    key = hashlib.sha256(f"{harness.folder}\0{harness.name}".encode(errors="replace")).hexdigest()[:16]
    return user_folder("cache") / "discovered" / f"{key}.json"


def first_change(harness: Harness, discovery: Discovery) -> dict[str, int | float]:
    """The change for a first pair: of the number that matters most, and large enough to be seen."""
    for ranked in sorted(discovery.ticked, key=worth, reverse=True):
        parameter, value = harness.game.tuning.get(ranked.number.name), ranked.tried
        if parameter is None or value is None:
            continue
        if ranked.effect < _VISIBLE_SHARE * discovery.reach and parameter.range:
            end = parameter.range[value > ranked.number.value]
            value = value if end == ranked.number.value else end
        return {ranked.number.name: value}
    return {}
