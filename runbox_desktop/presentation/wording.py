"""Runs and comparisons as rows of text, so that the window, the command line and exports say the same."""

from typing import TYPE_CHECKING

from runbox_desktop.core.comparing.comparison import Comparison
from runbox_desktop.core.comparing.divergence import Divergence
from runbox_desktop.core.comparing.leading import Leading
from runbox_desktop.core.runs.events import NOTE, Event
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.runs.run import Run
from runbox_desktop.core.text import NONE, count_of, full_time, scalar
from runbox_desktop.core.timing.timebase import Timebase
from runbox_desktop.core.tracks.measure import MeasureRule, Span
from runbox_desktop.core.tracks.moments import edge_in
from runbox_desktop.core.tracks.named_measures import MeasureValue
from runbox_desktop.presentation.numbers import amount, percent

if TYPE_CHECKING:
    from runbox_desktop.core.gate.feel import FeelChange

_EDGE_WORDS = {"on": "turns on", "off": "turns off", "rise": "rises to 0", "fall": "drops to 0"}
_SIGN_WORDS = {"=": "becomes", "<": "goes below", ">": "goes above"}


def measured_text(run: Item) -> str:
    return f"{NONE} ({run.why_unmeasured})" if run.why_unmeasured else amount(run.measured)


def run_facts(run: Item, timebase: Timebase | None) -> list[tuple[str, str]]:
    drift = amount(run.drift, signed=True) + ("" if run.drift_pct is None else f" ({percent(run.drift_pct)})")
    rate = timebase.tick_rate if timebase else run.tick_rate
    reason, seed = (run.reason, run.seed) if isinstance(run, Run) else (None, None)
    facts = [
        ("Measured", f"{measured_text(run)} · {run.rule.title}"),
        ("Claimed", amount(run.claimed)),
        ("Drift", drift),
        ("Result", ("passed" if run.passed else "failed") + (f"; it ended with “{reason}”" if reason else "")),
        ("Time", full_time(run.run_at)),
        ("Length", count_of(run.frames, "tick") + (f" at {float(rate):g} Hz" if rate else "")),
    ]
    if timebase and timebase.ticks:
        pace = f"stride {timebase.stride}" if timebase.by_count else "by timestamp"
        facts.append(("Clip", f"{count_of(len(timebase.ticks), 'picture')}, {pace}, from tick {timebase.start}"))
    elif run.clip is None:
        facts.append(("Clip", "none"))
    if isinstance(run, Run) and run.source:
        facts.append(("Commit", run.source.text_with_subject))
    if seed is not None:
        facts.append(("Seed", scalar(seed)))
    return facts


def picture_remarks(timebase: Timebase, tick: int, picture: int | None) -> list[str]:
    """What must be said when what is shown is not simply of the run's own tick."""
    shown = None if picture is None else timebase.tick_of(picture)
    words = []
    if tick > timebase.frames:
        words.append(f"ended at {timebase.frames}")
    elif tick < 0:
        words.append("not begun")
    if picture in timebase.between_ticks:
        words.append(f"picture of about tick {shown}")
    elif shown is not None and shown != tick and not (words and shown == timebase.frames):
        words.append(f"picture of tick {shown}")
    return words


def span_text(span: Span, rule: MeasureRule) -> tuple[str, str]:
    """Its ticks, and what came of it."""
    ticks = f"{span.start}–{'' if span.end is None else span.end}"
    if span.group is not None:
        ticks += f" ({rule.by} {scalar(span.group)})"
    if span.status == "completed":
        return ticks, f"no {rule.axis}" if span.value is None else amount(span.value)
    return ticks, f"no {rule.end}" if span.end is None else f"aborted by {span.aborted_by}"


def event_text(event: Event, unit: str = "tick") -> str:
    if event.name == NOTE and list(event.fields) == ["text"]:
        return f"Note at tick {event.tick}: {scalar(event.fields['text'])}"
    parts = [f"{axis} {amount(value)}" for axis, value in (("x", event.x), ("y", event.y)) if value is not None]
    parts += [f"{name} {scalar(value)[:200]}" for name, value in event.fields.items()]
    return f"{event.name} at {unit} {event.tick}" + (f": {', '.join(parts)}" if parts else "")


def what_differs(divergence: Divergence) -> str:
    _, event, field, a, b = divergence
    if field is not None:
        return f"{field} of {event} is {scalar(a)[:80]} in A and {scalar(b)[:80]} in B"
    if a and b:
        return f"A has {a} {event} and B has {b}"
    return f"only {'A' if a else 'B'} has {event}" if a or b else ""


def events_word(item: Item) -> str:
    return "events" if item.unit == "tick" else f"{item.unit}s"


def sameness_text(a: Item, b: Item) -> str:
    """What to say of two that have no divergence. Nothing is said of steps that were not recorded."""
    return f"The {events_word(a)} are the same." if isinstance(a, Run) or (a.frames and b.frames) else ""


def divergence_text(comparison: Comparison) -> str:
    a, found = comparison.a, comparison.divergence
    text = sameness_text(a, comparison.b)
    if found:
        where = f"The {events_word(a)} first differ at {a.unit} {found.tick}"
        text = ": ".join(filter(None, (where, what_differs(found)))) + "."
    if ignored := ", ".join(comparison.ignored_fields):
        text += f" Not compared: {ignored}."
    return text


def measure_text(measure: MeasureValue) -> str:
    if measure.value is None:
        return f"{NONE} ({measure.reason})"
    text = f"{amount(measure.value)} {measure.unit or ''}".strip()
    return text if measure.milliseconds is None else f"{text} ({amount(round(measure.milliseconds))} ms)"


def leading_text(leading: Leading) -> str:
    """Such as "height: 145.0 px"."""
    value = measure_text(leading.measure) if leading.measure else measured_text(leading.run)
    return f"{leading.name}: {value}"


def _value_text(value: object) -> str:
    return amount(value) if isinstance(value, float) else scalar(value)[:80]


def feel_change_cells(change: "FeelChange") -> tuple[str, str, str, str, str]:
    """What, approved, now, the tolerance and the tick. Two values that differ never read alike."""
    then, now = _value_text(change.approved), _value_text(change.now)
    if then == now:
        then, now = repr(change.approved)[:200], repr(change.now)[:200]
    return change.what, then, now, f"{change.tolerance:g}", "" if change.tick is None else str(change.tick)


def feel_change_text(change: "FeelChange") -> str:
    what, then, now, _, tick = feel_change_cells(change)
    text = f"{what}: {then} → {now}"
    return f"{text} at tick {tick}" if tick else text


def moment_text(moment: str) -> str:
    """A moment of a measure in plain words. Such as "on_floor turns off", for on_floor:off."""
    edge = edge_in(moment)
    if edge is None:
        return moment
    if edge.word in _EDGE_WORDS:
        return f"{edge.track} {_EDGE_WORDS[edge.word]}"
    return f"{edge.track} {_SIGN_WORDS[edge.word[0]]} {edge.word[1:]}"
