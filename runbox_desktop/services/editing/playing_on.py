"""Replaying a tape up to a tick, and letting the person play the rest."""

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.harness import PLAYED_NAMES, Harness
from runbox_desktop.games.running_game import GameFault
from runbox_desktop.games.takes import Take
from runbox_desktop.games.tape import Tape
from runbox_desktop.games.tape_editing import cut_at, played_on
from runbox_desktop.services.projects.project import Project
from runbox_desktop.services.recording.batch import Progress
from runbox_desktop.services.recording.finishing import read_run
from runbox_desktop.services.recording.playing import play_take, stage_in
from runbox_desktop.services.setup.tape_ends import without_closing
from runbox_desktop.services.setup.trials import Report, prepare
from runbox_desktop.system.documents import read_object


def play_on(
    project: Project, harness: Harness, take: Take, tape: Tape, tick: int, progress: Progress, report: Report
) -> Tape:
    """The tape with the person's play in place of all from this tick on. No file of the project is changed."""
    if not harness.can_hand_over:
        raise Refusal("This game can't be handed over in the middle of a tape. Play the scenario again instead.")
    playing = take._replace(taping=True, tape=cut_at(tape, tick))
    harness.check(playing)
    prepare(harness, progress, report)
    report("Play on, and then close the game's window", None)
    with stage_in(project) as stage:
        folder = stage / harness.name / take.scenario / "played"
        try:
            play_take(harness, playing, folder, progress._replace(ticks=lambda _done, _total: None).watch)
        except GameFault as fault:
            raise Refusal(f"The tape is as it was. {fault}") from fault
        actions, keys = (Tape.of(read_object(folder / name, "Play it again."), folder / name) for name in PLAYED_NAMES)
        tick_rate = float(read_run(folder).tick_rate or 60)
    # A tape holds keys in place of their actions if the game only replays rightly that way.
    needs_keys = any(name in tape.holds and name not in actions.holds for name in keys.holds)
    played, _ = without_closing(keys if needs_keys else actions, tick_rate)
    if played.ticks <= tick:
        raise Refusal("The game ended before it was your turn, so the tape is as it was.")
    return played_on(tape, tick, played)
