"""Commands that open the window."""

import math
from contextlib import suppress
from pathlib import Path

from runbox_desktop.cli.command import RUN_HELP, Arguments, Commands, add_command, answer, snapshot_of
from runbox_desktop.core.comparison import why_incomparable
from runbox_desktop.core.errors import Refusal
from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.core.verdict import Judged
from runbox_desktop.services.judging import why_no_choice
from runbox_desktop.services.open_request import OpenRequest, OpenWindow, Question, Reply
from runbox_desktop.services.project import LEDGER_NAME, Project
from runbox_desktop.services.snapshot import ProjectSnapshot


def declare(commands: Commands) -> None:
    parser = add_command(commands, "open", _open, "open the window (the default)", json=False)
    parser.add_argument("path", metavar="PATH", type=Path, nargs="?", help="the same as --root")
    parser.add_argument("--a", metavar="RUN", help=f"for slot A: {RUN_HELP}")
    parser.add_argument("--b", metavar="RUN", help="for slot B")
    parser.add_argument("--tick", metavar="N", type=int, help="the tick to show")
    add_command(commands, "demo", _demo, "open the window on the sample project", project=False, json=False)
    sample = add_command(
        commands, "sample-game", _sample_game, "the sample project's harness", project=False, json=False
    )
    sample.add_argument("game", metavar="GAME")
    ask = add_command(commands, "ask", _ask, "put two runs to a person, and wait for the answer")
    ask.add_argument("a", metavar="A", help=RUN_HELP)
    ask.add_argument("b", metavar="B", help=RUN_HELP)
    ask.add_argument("--question", metavar="TEXT", default="Which feels better?")
    ask.add_argument("--blind", action="store_true", help="shuffle the sides, and hide labels and numbers")
    ask.add_argument("--timeout", metavar="S", type=float, help="give up after so many seconds")


def _ask(arguments: Arguments) -> int:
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


def _open(arguments: Arguments) -> None:
    open_window: OpenWindow = arguments.open_window
    root = arguments.path or arguments.root
    if not (root or arguments.out or arguments.a or arguments.b):
        project = Project.at(Path(LEDGER_NAME)) if Path(LEDGER_NAME).is_file() else None
        with suppress(Refusal):
            project = Project.at(None)
        open_window(OpenRequest(project, tick=arguments.tick))
        return
    project = Project.at(root, arguments.out)
    a = b = None
    if arguments.a or arguments.b:
        catalog = ProjectSnapshot.of(project).catalog
        a, b = (catalog.find(name) if name else None for name in (arguments.a, arguments.b))
        if a and b and (reason := why_incomparable(a, b)):
            raise Refusal(reason)
    open_window(OpenRequest(project, a.key if a else None, b.key if b else None, arguments.tick))


def _demo(arguments: Arguments) -> None:
    open_window: OpenWindow = arguments.open_window
    open_window(OpenRequest(sample=True))


def _sample_game(arguments: Arguments) -> None:
    from runbox_desktop.demo.harness import record_as_asked

    record_as_asked(arguments.game)
