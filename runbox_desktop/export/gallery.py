"""Many runs as one page: a gallery in which any two of a scenario go side by side, or a ballot of blind pairs."""

import math
import random
import secrets
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, combinations
from pathlib import Path
from typing import Any

from runbox_desktop.core.comparing.leading import Leading
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.scalars import number
from runbox_desktop.core.text import full_time, scalar
from runbox_desktop.core.verdicts.ballots import ballots_in
from runbox_desktop.core.verdicts.best import chain_of_wins, current_best
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import Judged
from runbox_desktop.export.colleagues import colleagues_data
from runbox_desktop.export.page_data import blind_lane_data, marks_data, side_data
from runbox_desktop.export.page_file import embed, markup
from runbox_desktop.export.sides import Side, every_tick, sound_of, timeline_of
from runbox_desktop.export.target import export_file
from runbox_desktop.media.encode import ClipWriter
from runbox_desktop.media.packets import packets_of
from runbox_desktop.media.pixels import fitted
from runbox_desktop.media.stills import Stills
from runbox_desktop.presentation.descriptions import with_unit
from runbox_desktop.presentation.numbers import amount
from runbox_desktop.presentation.wording import leading_text
from runbox_desktop.system.files import scratch_in
from runbox_desktop.verdicts import ballot_file

MOST_RUNS = 1000
MOST_BYTES = 1 << 30
MOST_PAIRS = 15
"""Of one scenario, in a ballot."""
_LARGEST = (960, 540)
Json = dict[str, Any]
Ready = Callable[[Item, Callable[[], None]], Side]
"""Opens a run's clip and tracks."""


def ballot_pairs(runs: Sequence[Item], verdicts: Verdicts) -> list[tuple[Item, Item]]:
    """Of a scenario's runs, newest first: every pair while they are few, and else the best against the newest."""
    passed = [run for run in runs if run.passed]
    # Markers alone can't be weighed against pictures.
    filmed = [run for run in passed if run.clip]
    if len(filmed) > 1:
        passed = filmed
    if math.comb(len(passed), 2) <= MOST_PAIRS:
        return list(combinations(passed, 2))
    best = current_best(verdicts, passed) or passed[0]
    return [(best, run) for run in passed if run is not best][:MOST_PAIRS]


def export_gallery(
    title: str,
    scenarios: Sequence[Sequence[Item]],
    ready: Ready,
    verdicts: Verdicts,
    path: Path,
    progress: Callable[[float], None],
) -> int:
    """Each scenario's runs come newest first. Returns how many runs the page has."""
    firsts = [_first_pair(runs, verdicts) for runs in scenarios]
    # A browser shows the first pair before it has read the rest.
    runs = list({run.key: run for run in chain(*firsts, *scenarios)}.values())
    place = {run.key: at for at, run in enumerate(runs)}
    described = [
        {
            "name": " / ".join(group[0].group),
            "runs": [place[run.key] for run in group],
            "first": [place[run.key] for run in first],
            "best": place[best.key] if (best := current_best(verdicts, group)) else None,
            "colleagues": colleagues_data(ballots_in(verdicts, group[0].group)),
            "marks": marks_data(group, verdicts),
        }
        for group, first in zip(scenarios, firsts, strict=True)
    ]
    _write(title, {"scenarios": described}, "gallery", runs, ready, partial(_shown, verdicts=verdicts), path, progress)
    return len(runs)


def export_ballot(
    title: str,
    scenarios: Sequence[Sequence[Item]],
    ready: Ready,
    verdicts: Verdicts,
    path: Path,
    progress: Callable[[float], None],
) -> int:
    """Returns how many pairs the page has."""
    pairs = [pair for runs in scenarios for pair in ballot_pairs(runs, verdicts)]
    if not pairs:
        raise Refusal("A ballot needs two passed runs of one scenario. Record another.")
    runs = list({run.key: run for run in chain(*pairs)}.values())
    random.shuffle(runs)
    place = {run.key: at for at, run in enumerate(runs)}
    bare = [run for run in runs if run.clip is None]
    data = {
        "id": secrets.token_hex(8),
        "file": {"format": ballot_file.FORMAT, "version": ballot_file.VERSION},
        "marks": marks_data(bare, Verdicts()) if bare else [],
        "pairs": [sorted(place[run.key] for run in pair) for pair in random.sample(pairs, len(pairs))],
    }
    _write(title, data, "ballot", runs, ready, _masked, path, progress)
    return len(pairs)


def _first_pair(runs: Sequence[Item], verdicts: Verdicts) -> list[Item]:
    """The best as B, beside what it last beat."""
    b = current_best(verdicts, runs) or runs[0]
    beaten = [each.loser.identity for each in chain_of_wins(verdicts, b)[:1]]
    others = (run for run in runs if run is not b)
    return [min(others, key=lambda run: (run.origin, run.digest) not in beaten, default=b), b]


def _write(
    title: str,
    data: Json,
    script: str,
    runs: Sequence[Item],
    ready: Ready,
    describe: Callable[[Side], Json],
    path: Path,
    progress: Callable[[float], None],
) -> None:
    if len(runs) > MOST_RUNS:
        raise Refusal(f"That is {len(runs):,} runs, and a page holds {MOST_RUNS:,}. Name one game, or filter them.")
    with export_file(path, runs) as scratch, scratch_in(scratch.parent) as clips, scratch.open("wb") as file:
        clips.mkdir()
        described, size = [], 0
        for at, run in enumerate(runs):
            check_cancelled = partial(progress, at / len(runs))
            side = ready(run, check_cancelled)
            clip = _write_clip(side, clips / str(at), check_cancelled) if side.playable else None
            described.append(describe(side) | {"clip": clip, "rate": float(side.timebase.tick_rate)})
            if clip:
                size += clip["bytes"]
            if size > MOST_BYTES:
                raise Refusal(
                    "These clips come to more than 1 GiB, which a browser can't open. Name one game, or filter them."
                )
        head, body, end = markup(title, data | {"title": title, "runs": described}, f"decoder {script}")
        file.write(head + body)
        for at, each in enumerate(described):
            if each["clip"]:
                embed(clips / str(at), f"clip-{at}", file, partial(progress, 0.99))
        file.write(end)
        progress(1)


def _write_clip(side: Side, path: Path, check_cancelled: Callable[[], None]) -> Json:
    """It has a picture for each tick, so the page needs no rule for placing them."""
    assert side.playable
    timeline = timeline_of([side])
    size = fitted(side.playable.clip.size, _LARGEST)
    sound = sound_of([side.recorded], 0)
    options = {"crf": "21", "g": "20", "bf": "0"}
    with (
        closing(Stills(side.playable, size)) as stills,
        ClipWriter(path, timeline.rate.limit_denominator(1001), options, sound) as writer,
    ):
        for tick in every_tick(timeline):
            check_cancelled()
            writer.add(stills.at(side.picture_at(tick)))
    header, places, keyframes = packets_of(path)
    return {
        "size": size,
        "bytes": path.stat().st_size,
        "sound": sound is not None,
        "header": list(header),
        "places": places,
        "keyframes": keyframes,
    }


def _ticks(side: Side) -> Sequence[int]:
    """The ticks at which what is said of its picture may change."""
    return range(side.run.frames + 2) if side.playable else (0, side.run.frames + 1)


def _shown(side: Side, verdicts: Verdicts) -> Json:
    run, measures = side.run, side.recorded.measures if side.recorded else {}

    def row(value: Any, meaning: object = "", show: Callable[[Any], str] = amount) -> tuple[str, float | None, str]:
        """Two numbers are subtracted only if they have one meaning."""
        return show(value), number(value), repr(meaning)

    rate = side.timebase.tick_rate
    numbers = {}
    for name, each in measures.items():
        # A count of ticks means the same only at the same tick rate.
        meaning = (each.rule.meaning, rate if each.rule.is_in_ticks else None) if each.rule else None
        numbers[with_unit(name, each.unit)] = row(each.value, meaning)
        if each.milliseconds is not None:
            numbers[with_unit(name, "ms")] = row(round(each.milliseconds), meaning)
    numbers |= {run.rule.title: row(run.measured, run.rule.folded), "frames": row(run.frames, rate)}
    tuning = {name: row(value, show=scalar) for name, value in run.tuning.items()}
    sections = {"Measures": list(numbers.items()), "Tuning": list(tuning.items())}
    leading = leading_text(Leading.of(run, measures))
    return side_data(side, _ticks(side), verdicts) | {
        "numbers": sections,
        "leading": leading,
        "time": full_time(run.run_at),
    }


def _masked(side: Side) -> Json:
    """A run's data without anything that tells which run it is. One without a clip keeps its markers."""
    whole = side_data(side, _ticks(side), Verdicts())
    return {name: whole[name] for name in ("frames", "offset", "fault", "remarks", "doubts")} | {
        "markers": [(tick, kind, kind) for tick, kind, _ in whole["markers"]] if side.run.clip is None else [],
        "lane": blind_lane_data(side.run, with_markers=side.run.clip is None),
        "scenario": " / ".join(side.run.group),
        "token": ballot_file.token_of(Judged.of(side.run)),
    }
