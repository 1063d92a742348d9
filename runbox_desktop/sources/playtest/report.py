"""report.md: the findings, what each persona reached, and where it gave up."""

from runbox_desktop.core.standing import Verdicts
from runbox_desktop.core.text import count_of, full_time
from runbox_desktop.presentation.markdown import block, inline, markdown_table
from runbox_desktop.sources.playtest.items import ENDINGS, PlaytestItem, judged_as
from runbox_desktop.sources.playtest.screen import first_line


def report_of(item: PlaytestItem, verdicts: Verdicts) -> str:
    playtest = item.playtest
    parts = [
        f"# Playtest of {inline(playtest.game)}",
        f"{full_time(item.run_at)}: {item.tally}.",
        *map(inline, playtest.remarks),
    ]
    for finding in playtest.findings:
        ruling, comment = verdicts.ruling_on(judged_as(playtest.game, finding).key)
        words = ", ".join(filter(None, (finding.severity, finding.status, ruling, finding.verified)))
        parts += [
            f"## {finding.kind}: {inline(finding.title)}",
            f"{words.capitalize()}. Met in {count_of(len(finding.seen_in), 'playthrough')}, first in "
            f"{inline(finding.playthrough)} at step {finding.step}. Its id is {finding.id}.",
            f"Comment: {inline(comment)}" * bool(comment),
            f"With seed {inline(finding.seed)}, after {count_of(len(finding.repro), 'action')}:",
            block("\n".join(finding.repro)),
            *(["The screen:", block(finding.screen)] * bool(finding.screen)),
        ]
    rows = [
        (
            each.name,
            each.seed,
            each.actions,
            each.screens,
            ENDINGS.get(each.ended, each.ended),
            first_line(each.last, 80),
        )
        for each in playtest.playthroughs
    ]
    parts += ["## Playthroughs", markdown_table(("Persona", "Seed", "Actions", "Screens", "Ended", "Where"), rows)]
    return "\n\n".join(filter(None, parts)) + "\n"
