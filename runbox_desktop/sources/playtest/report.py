"""report.md: what to be wary of, the findings, how far each persona got, and where it gave up."""

from pathlib import Path

from runbox_desktop.core.text import count_of, full_time, scalar
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.presentation.markdown import block, inline, markdown_table
from runbox_desktop.sources.playtest.exploring.record import MAP_PICTURE, SearchRecord
from runbox_desktop.sources.playtest.files import Finding, Playtest
from runbox_desktop.sources.playtest.items import ENDINGS, PlaytestItem, judged_as
from runbox_desktop.sources.playtest.screen import first_line


def report_of(item: PlaytestItem, verdicts: Verdicts) -> str:
    playtest = item.playtest
    parts = [f"# Playtest of {inline(playtest.game)}", f"{full_time(item.run_at)}: {item.tally}."]
    if not playtest.finished:
        parts.append("This playtest is not finished.")
    parts += map(inline, playtest.remarks)
    parts += [f"**Warning.** {inline(warning)}" for warning in playtest.warnings.values()]
    if playtest.search:
        parts += _search(item, playtest.search, verdicts)
    else:
        for finding in playtest.findings:
            parts += _finding(playtest.game, finding, verdicts)
        parts += _progress(playtest)
        parts += _playthroughs(playtest)
    return "\n\n".join(filter(None, parts)) + "\n"


def _search(item: PlaytestItem, search: SearchRecord, verdicts: Verdicts) -> list[str]:
    parts = []
    if item.place_map and Path(item.folder, "pictures", MAP_PICTURE).exists():
        view = "from above" if len(search.axes) == 3 else "as in the game"
        parts += [
            f"![The map](pictures/{MAP_PICTURE})",
            f"The map shows where the player got, {view}, in squares of {scalar(search.place_size)}. A brighter square "
            "was passed more often, and a grey one only in a jump or a fall that ended badly.",
        ]
    for number, finding in enumerate(item.playtest.findings, 1):
        parts += _finding(item.playtest.game, finding, verdicts, f"{number}. ")
    rows = [
        (name, f"{each.outings:,}", f"{each.ticks:,}", f"{each.places:,}", f"{each.furthest:,.0f}")
        for name, each in search.tallies.items()
    ]
    ending = f" The search ended: {ENDINGS[search.ended]}." if search.ended else ""
    return [
        *parts,
        "## How far each persona got",
        markdown_table(("Persona", "Outings", "Ticks", "Places seen first", "Furthest from the start"), rows),
        f"They pressed {inline(', '.join(search.inputs))}, with seed {inline(search.seed)}.{ending}",
    ]


def _finding(game: str, finding: Finding, verdicts: Verdicts, number: str = "") -> list[str]:
    ruling, comment = verdicts.ruling_on(judged_as(game, finding).key)
    words = ", ".join(filter(None, (finding.severity, finding.status, ruling, finding.verified)))
    if finding.scenario:
        met = f"Met by {inline(', '.join(finding.seen_in))}, at tick {finding.step} of finding-{finding.id}.toml"
        way = f"From the scenario {inline(finding.scenario)}, after {count_of(len(finding.repro), 'press', 'presses')}:"
    else:
        playthroughs = count_of(len(finding.seen_in), "playthrough")
        met = f"Met in {playthroughs}, first in {inline(finding.playthrough)} at step {finding.step}"
        way = f"With seed {inline(finding.seed)}, after {count_of(len(finding.repro), 'action')}:"
    parts = [
        f"## {number}{finding.kind}: {inline(finding.title)}",
        f"{words.capitalize()}. {met}. Its id is {finding.id}.",
    ]
    if comment:
        parts.append(f"Comment: {inline(comment)}")
    parts.append(way)
    parts.append(block("\n".join(finding.repro)))
    if finding.awaits:
        parts.append("These actions have not been cut down yet.")
    elif finding.status == "reproduced" and not finding.is_shortest:
        parts.append(f"Fewer actions may do. A higher {inline('shrink_seconds')} gives more time to look for them.")
    if finding.screen or finding.picture:
        parts += ["The screen:", _screen(finding.screen, finding.picture)]
    return parts


def _progress(playtest: Playtest) -> list[str]:
    """For each persona, the last new thing in the playthrough that saw the most."""
    parts = []
    for persona in playtest.personas:
        own = [each for each in playtest.playthroughs if each.persona == persona]
        best = max(own, key=lambda each: each.screens, default=None)
        if best is None or best.furthest is None:
            continue
        parts += [
            f"### {inline(persona)}",
            f"It saw the most in {inline(best.name)}: {count_of(best.screens, 'screen')} in "
            f"{count_of(best.actions, 'action')}. The last new one came at step {best.furthest.step}:",
            _screen(best.furthest.text, best.furthest.picture),
        ]
    return ["## How far each persona got", *parts] if parts else []


def _screen(text: str, picture: str | None) -> str:
    return f"![The screen](pictures/{picture})" if picture else block(text)


def _playthroughs(playtest: Playtest) -> list[str]:
    rows = []
    for each in playtest.playthroughs:
        ending = ENDINGS.get(each.ended, each.ended)
        rows.append((each.name, each.seed, each.actions, each.screens, ending, first_line(each.last, 80)))
    return ["## Playthroughs", markdown_table(("Persona", "Seed", "Actions", "Screens", "Ended", "Where"), rows)]
