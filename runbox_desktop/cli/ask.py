"""Commands that put runs to a person: ask, and answer for a question that waits."""

import math
import time
from contextlib import suppress

from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, answer, snapshot_of
from runbox_desktop.cli.output import plain, print_json
from runbox_desktop.cli.reports import choice_report, tick_note_report
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.core.verdict import Judged
from runbox_desktop.services.inbox import Inbox, outcome_of, tick_notes_on
from runbox_desktop.services.judging import why_no_choice
from runbox_desktop.services.open_request import OpenRequest, OpenWindow, Question, Reply
from runbox_desktop.verdicts.store import BusyStore

_LOOK_UP_SECONDS = 0.2
_GONE = "One of its runs is gone or has changed, so it can't be shown. Ask again."


def declare(commands: Commands) -> None:
    ask = add_command(commands, "ask", _ask, "put runs to a person, and wait for the answer or leave it in the inbox")
    ask.add_argument("a", metavar="A", help=RUN_HELP)
    ask.add_argument("b", metavar="B", help=RUN_HELP)
    ask.add_argument("more", metavar="RUN", nargs="*", help="with --queue: more runs, for a knockout")
    ask.add_argument("--question", metavar="TEXT", default="Which feels better?")
    ask.add_argument("--blind", action="store_true", help="shuffle the sides, and hide labels and numbers")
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
    question = Question(a=Judged.of(a), b=Judged.of(b), text=text, blind=arguments.blind, timeout=arguments.timeout)
    reply = open_window(OpenRequest(snapshot.project, a.key, b.key, question=question)) or Reply()
    outcomes = {
        "a": f"A is better: “{a.label}”.",
        "b": f"B is better: “{b.label}”.",
        "tie": "No difference.",
        None: "No answer.",
    }
    answer(arguments, reply.model_dump(), " ".join(filter(None, (outcomes[reply.answer], reply.note, reply.reason))))
    return int(reply.answer is None)


def _queue(arguments: Arguments) -> int:
    if arguments.timeout is not None:
        raise Refusal("A queued question waits until it is answered. Leave out --timeout, and use `answer --wait`.")
    snapshot = snapshot_of(arguments, verdicts=True)
    runs = list(map(snapshot.catalog.find, (arguments.a, arguments.b, *arguments.more)))
    if part := next((each for each in runs if each.parent), None):
        raise Refusal(f"“{part.label}” is a part of {part.parent}, and can't be asked about on its own.")
    question = Inbox(snapshot.project.id).put(runs, arguments.question, blind=arguments.blind)
    answer(
        arguments, {"question_id": question.id}, f"It is in the inbox. To read the answer: runbox answer {question.id}"
    )
    return 0


def _answer(arguments: Arguments) -> int:
    if not 0 <= arguments.wait < math.inf:
        raise Refusal("--wait takes a number of seconds.")
    until, snapshot = time.monotonic() + arguments.wait, snapshot_of(arguments, verdicts=True)
    question, verdicts = Inbox(snapshot.project.id).get(arguments.id), snapshot.verdicts
    can_be_shown = question.runs_in(snapshot.catalog, verdicts) is not None
    while (outcome := outcome_of(question, verdicts)).state == "waiting" and can_be_shown and time.monotonic() < until:
        time.sleep(_LOOK_UP_SECONDS)
        with suppress(BusyStore):
            verdicts = snapshot.judge.read()
    if outcome.state == "waiting" and not can_be_shown:
        outcome = outcome._replace(reason=_GONE)
    notes, ending = tick_notes_on(question, verdicts), question.ending_in(verdicts)
    rounds = pick.choices if (pick := question.knockout_in(verdicts)) else ()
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
    return int(outcome.state != "answered")
