"""Runs and comparisons as rows of text, so that the window, the command line and exports say the same."""

from typing import TYPE_CHECKING

from runbox_desktop.core.comparison import Comparison
from runbox_desktop.core.divergence import Divergence
from runbox_desktop.core.events import NOTE, Event
from runbox_desktop.core.item import Item
from runbox_desktop.core.measure import MeasureRule, Span
from runbox_desktop.core.named_measures import MeasureValue
from runbox_desktop.core.run import Run
from runbox_desktop.core.text import NONE, count_of, full_time, scalar
from runbox_desktop.core.timebase import Timebase
from runbox_desktop.presentation.numbers import amount, percent

if TYPE_CHECKING:
    from runbox_desktop.core.feel import FeelChange


def measured_text(run: Item) -> str:
    return f"{NONE} ({run.why_unmeasured})" if run.why_unmeasured else amount(run.measured)


def run_facts(run: Item, timebase: Timebase | None) -> list[tuple[str, str]]:
    drift = amount(run.drift, signed=True) + ("" if run.drift_pct is None else f" ({percent(run.drift_pct)})")
    rate = timebase.tick_rate if timebase else run.tick_rate
    reason, seed = (run.reason, run.seed) if isinstance(run, Run) else (None, None)
    facts = [
        ("Measured", measured_text(run)),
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
        facts.append(("Commit", run.source.text))
    return facts + ([] if seed is None else [("Seed", scalar(seed))])


def picture_remarks(timebase: Timebase, tick: int, picture: int | None) -> list[str]:
    """What must be said when what is shown is not simply of the run's own tick."""
    shown = None if picture is None else timebase.tick_of(picture)
    words = [f"ended at {timebase.frames}"] if tick > timebase.frames else ["not begun"] if tick < 0 else []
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
    """For two that have no divergence. Nothing is said of steps that were not recorded."""
    return f"The {events_word(a)} are the same." if isinstance(a, Run) or (a.frames and b.frames) else ""


def divergence_text(comparison: Comparison) -> str:
    a, found, ignored = comparison.a, comparison.divergence, ", ".join(comparison.ignored_fields)
    text = sameness_text(a, comparison.b)
    if found:
        where = f"The {events_word(a)} first differ at {a.unit} {found.tick}"
        text = ": ".join(filter(None, (where, what_differs(found)))) + "."
    return text + f" Not compared: {ignored}." * bool(ignored)


def measure_text(measure: MeasureValue) -> str:
    if measure.value is None:
        return f"{NONE} ({measure.reason})"
    return f"{amount(measure.value)} {measure.unit or ''}".strip()


def feel_change_cells(change: "FeelChange") -> tuple[str, str, str, str, str]:
    """What, approved, now, the tolerance and the tick. Two values that differ never read alike."""
    both = change.approved, change.now
    texts = [amount(each) if isinstance(each, float) else NONE if each is None else scalar(each)[:80] for each in both]
    then, now = texts if texts[0] != texts[1] else (repr(each)[:200] for each in both)
    return change.what, then, now, f"{change.tolerance:g}", "" if change.tick is None else str(change.tick)


def feel_change_text(change: "FeelChange") -> str:
    what, then, now, _, tick = feel_change_cells(change)
    return f"{what}: {then} → {now}" + f" at tick {tick}" * bool(tick)
