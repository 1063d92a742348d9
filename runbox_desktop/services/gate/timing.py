"""What the gate says of timing. It never retimes the run that it judges."""

from runbox_desktop.core.text import count_of
from runbox_desktop.games.takes import Take
from runbox_desktop.presentation.timing_words import moves_text, press_name, untried_text
from runbox_desktop.services.previews.previewer import CheckCancelled, Previewer
from runbox_desktop.services.recording.batch import usual_jobs
from runbox_desktop.services.timing.timings import Budget, Timings, has_missed

_UNSTEADY = "Played again without pictures, it {}, so its timing can't be judged."


def other_timing_text(previewer: Previewer, take: Take, check: CheckCancelled) -> str:
    """For a take that has missed its goal: whether another timing still reaches it."""
    retiming = Timings(previewer.harness, take).retime(previewer, check, Budget())
    if retiming.nearest is None:
        return _UNSTEADY.format("fails" if retiming.preview.failure else "reaches the goal")
    if retiming.nearest.timing is None:
        return untried_text(retiming.nearest)
    assert retiming.take.retimed
    return f"Another timing still reaches it: {moves_text(retiming.take.retimed.moves)}."


def too_tight_text(previewer: Previewer, take: Take, least: int, check: CheckCancelled) -> str | None:
    """For a take that has reached its goal: the presses that have fewer than `least` ticks of leeway."""
    timings = Timings(previewer.harness, take)
    if has_missed(timings.play_as_taped(previewer, check, ahead=False)):
        return _UNSTEADY.format("misses the goal")
    # This is enough for every band to be complete, or wide enough.
    budget = len(timings.presses.all) * (least + 2)
    bands = timings.bands(previewer, check, budget, usual_jobs(), enough=least)
    lines = [
        f"{press_name(band.press)} at tick {band.press.tick} has {count_of(band.ticks, 'tick')} of leeway "
        f"({band.earliest} to {band.latest}), and the goal asks for {least}."
        for band in bands
        if band.ticks < least
    ]
    return "\n".join(lines) or None
