"""Commands that put runs to a person: ask, answer for a question that waits, and `play --pair`."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, answer, snapshot_of
from runbox_desktop.cli.output import complain, plain, print_json
from runbox_desktop.cli.reports import choice_report, tick_note_report
from runbox_desktop.cli.signals import interruptible
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.runs.item import Item
from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.core.verdicts.standing import Verdicts
from runbox_desktop.core.verdicts.verdict import ChoiceVerdict, Judged
from runbox_desktop.games.running_game import Watch
from runbox_desktop.services.by_hand.pairs import Pair
from runbox_desktop.services.projects.agreement import agree_by_typing
from runbox_desktop.services.projects.open_request import OpenRequest, OpenWindow, Question, Reply
from runbox_desktop.services.projects.snapshot import ProjectSnapshot
from runbox_desktop.services.recording.batch import harness_of
from runbox_desktop.services.verdicts.inbox import Inbox, Queued, outcome_of, tick_notes_on
from runbox_desktop.services.verdicts.judging import why_no_choice
from runbox_desktop.verdicts.store import BusyStore

_LOOK_UP_SECONDS = 0.2
_RESCAN_SECONDS = 2.0
_GONE = "One of its runs is gone or has changed, so it can't be shown. Ask again."


def declare(commands: Commands) -> None:
    ask = add_command(commands, "ask", _ask, "put runs to a person, and wait for the answer or leave it in the inbox")
    ask.add_argument("a", metavar="A", help=RUN_HELP)
    ask.add_argument("b", metavar="B", help=RUN_HELP)
    ask.add_argument("more", metavar="RUN", nargs="*", help="with --queue: more runs, for a knockout")
    ask.add_argument("--question", metavar="TEXT", default="Which feels better?")
    ask.add_argument("--blind", action="store_true", help="shuffle the sides, and hide labels and numbers")
    ask.add_argument("--by-hand", action="store_true", help="ask the person to play both tunings in the real game")
    ask.add_argument("--timeout", metavar="S", type=float, help="give up after so many seconds")
    ask.add_argument("--queue", action="store_true", help="leave it in the window's inbox, and print its id at once")
    parser = add_command(commands, "answer", _answer, "read the answer to a question in the inbox")
    parser.add_argument("id", metavar="ID", help="what `ask --queue` printed")
    parser.add_argument("--wait", metavar="S", type=float, default=0, help="wait so many seconds for it")


def _ask(arguments: Arguments) -> int:
    if arguments.queue:
        return _queue(arguments)
    if arguments.more:
        raise Refusal("Three or more runs are a knockout, which needs --queue.")
    open_window: OpenWindow = arguments.open_window
    snapshot = snapshot_of(arguments, verdicts=True)
    a, b = snapshot.catalog.find(arguments.a), snapshot.catalog.find(arguments.b)
    if reason := why_no_choice(a, b):
        raise Refusal(reason)
    if arguments.timeout is not None and not 0 < arguments.timeout < math.inf:
        raise Refusal("--timeout takes a number of seconds above 0.")
    text = whole_characters(arguments.question)
    if arguments.by_hand:
        _check_by_hand(snapshot, [a, b])
    how = {"blind": arguments.blind, "timeout": arguments.timeout, "by_hand": arguments.by_hand}
    question = Question(a=Judged.of(a), b=Judged.of(b), text=text, **how)
    reply = open_window(OpenRequest(snapshot.project, a.key, b.key, question=question)) or Reply()
    return _print_reply(arguments, a, b, reply)


def play_pair(arguments: Arguments) -> int:
    """Starts the game with both tunings, waits for the person's choice in it, and replies as `ask` does."""
    # It loads NumPy, which no other command of this module needs.
    from runbox_desktop.services.by_hand.choosing import ChoiceInGame

    if arguments.set or arguments.origin:
        raise Refusal("With --pair, the values are those of the two runs. Leave out --set and --from.")
    snapshot = snapshot_of(arguments, verdicts=True)
    a, b = map(snapshot.catalog.find, arguments.pair)
    harness = harness_of(snapshot.project, snapshot.measurer.file, arguments.game)
    pair = Pair.of(harness, a, b, blind=arguments.blind)
    agree_by_typing(snapshot.project, harness.name, "play", harness.needed_command("play"))
    if command := harness.command("record"):
        agree_by_typing(snapshot.project, harness.name, "record", command)
    with interruptible() as check_cancelled:
        outcome = ChoiceInGame(harness, snapshot.judge, pair).wait(Watch(check_cancelled))
    if not isinstance(outcome, ChoiceVerdict):
        return _print_reply(arguments, a, b, Reply(reason=outcome.sentence))
    for refusal in snapshot.keep():
        complain(f"runbox: {refusal}")
    if outcome.winner is None:
        reply = Reply(answer="tie", by_hand=True)
    elif outcome.winner.identity == Judged.of(a).identity:
        reply = Reply(answer="a", winner=a.key, by_hand=True)
    else:
        reply = Reply(answer="b", winner=b.key, by_hand=True)
    return _print_reply(arguments, a, b, reply)


def _check_by_hand(snapshot: ProjectSnapshot, runs: Sequence[Item]) -> None:
    """Refuses what can be told without running the game, which only the person may agree to."""
    harness = harness_of(snapshot.project, snapshot.measurer.file, runs[0].game)
    for a, b in pairwise(runs):
        Pair.of(harness, a, b, blind=False)


def _print_reply(arguments: Arguments, a: Item, b: Item, reply: Reply) -> int:
    outcomes = {
        "a": f"A is better: “{a.label}”.",
        "b": f"B is better: “{b.label}”.",
        "tie": "No difference.",
        None: "No answer.",
    }
    answer(arguments, reply.model_dump(), " ".join(filter(None, (outcomes[reply.answer], reply.note, reply.reason))))
    return 1 if reply.answer is None else 0


def _queue(arguments: Arguments) -> int:
    if arguments.timeout is not None:
        raise Refusal("A queued question waits until it is answered. Leave out --timeout, and use `answer --wait`.")
    snapshot = snapshot_of(arguments, verdicts=True)
    runs = list(map(snapshot.catalog.find, (arguments.a, arguments.b, *arguments.more)))
    if part := next((each for each in runs if each.parent), None):
        raise Refusal(f"“{part.label}” is a part of {part.parent}, and can't be asked about on its own.")
    if arguments.by_hand:
        _check_by_hand(snapshot, runs)
    inbox = Inbox(snapshot.project.id)
    question = inbox.put(runs, arguments.question, blind=arguments.blind, by_hand=arguments.by_hand)
    answer(
        arguments, {"question_id": question.id}, f"It is in the inbox. To read the answer: runbox answer {question.id}"
    )
    return 0


def _answer(arguments: Arguments) -> int:
    if not 0 <= arguments.wait < math.inf:
        raise Refusal("--wait takes a number of seconds.")
    until = time.monotonic() + arguments.wait
    snapshot = snapshot_of(arguments, verdicts=True)
    question = Inbox(snapshot.project.id).get(arguments.id)
    verdicts, can_be_shown = _wait_for_answer(question, snapshot, until)
    outcome = outcome_of(question, verdicts)
    if outcome.state == "waiting" and not can_be_shown:
        outcome = outcome._replace(reason=_GONE)
    notes = tick_notes_on(question, verdicts)
    ending = question.ending_in(verdicts)
    knockout = question.knockout_in(verdicts)
    rounds = knockout.choices if knockout else ()
    told = f"Answered: {ending.summary}." if ending and outcome.state == "answered" else outcome.reason
    lines = [
        f"{told} {outcome.note or ''}",
        *(f"Choice {at}: {each.summary}. {each.note or ''}" for at, each in enumerate(rounds, 1)),
        *(f"“{each.runs[0].label}” at tick {each.tick}: {each.note}" for each in notes),
    ]
    if arguments.json:
        given = {"tick_notes": list(map(tick_note_report, notes)), "choices": list(map(choice_report, rounds))}
        print_json({"question_id": question.id, **outcome._asdict(), **given})
    else:
        print(*(plain(line.strip()) for line in lines), sep="\n")
    return 0 if outcome.state == "answered" else 1


def _wait_for_answer(question: Queued, snapshot: ProjectSnapshot, until: float) -> tuple[Verdicts, bool]:
    """Returns the verdicts when the wait ends, and whether the question's runs are still there to be shown."""
    verdicts, catalog = snapshot.verdicts, snapshot.catalog
    scanned_at = time.monotonic()
    while True:
        can_be_shown = question.runs_in(catalog, verdicts) is not None
        if not can_be_shown or outcome_of(question, verdicts).state != "waiting" or time.monotonic() >= until:
            return verdicts, can_be_shown
        time.sleep(_LOOK_UP_SECONDS)
        # A scan costs much more than a look at the store, so it is done less often, and once more at the end.
        if time.monotonic() >= min(scanned_at + _RESCAN_SECONDS, until):
            catalog = ProjectSnapshot.of(snapshot.project).catalog
            scanned_at = time.monotonic()
        with suppress(BusyStore):
            verdicts = snapshot.judge.read()
