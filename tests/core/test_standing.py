"""What stands is worked out from a few verdicts of each run. It must equal a plain replay of all of them."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from runbox_desktop.core.tuning.pick import Pick
from runbox_desktop.core.verdicts.standing import Verdicts, listed_key
from runbox_desktop.core.verdicts.verdict import Judged, new_verdict, pick_of

RUNS = [Judged(key=f"g/s/{key}", label=key, digest=digest) for key, digest in ("a1", "a2", "b1", "c1", "d1")]


def random_log(dice):
    log = []
    for at in range(dice.randint(1, 40)):
        kind, note = (
            dice.choice(["mark", "note", "choice", "choice", "choice", "pick", "undo"]),
            dice.choice([None, "", f"n{at}"]),
        )
        picks = [each for each in log if each.kind == "pick"]
        fields = {"runs": (dice.choice(RUNS),), "note": note or ""}
        if kind == "mark":
            fields |= {"mark": dice.choice(["liked", "rejected", None]), "note": note}
        elif kind == "pick":
            fields = {"runs": tuple(dice.sample(RUNS, dice.randint(2, 3)))}
        elif kind == "undo":
            fields = {"undoes": dice.choice(log).id if log else "none"}
        elif kind == "choice":
            pick = picks[-1] if picks and dice.random() < 0.6 else None
            runs = tuple(dice.sample(pick.runs if pick else RUNS, 2))
            fields = {
                "runs": runs,
                "answer": dice.choice(["a", "b", "tie"]),
                "note": note or None,
                "pick": pick and pick.id,
            }
        moment = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=at)
        log.append(new_verdict(id=str(at), at=moment, source="window", kind=kind, **fields))
    return log


def replayed(log, owners):
    undone = set()
    for each in reversed(log):
        undone |= {each.undoes} if each.kind == "undo" and each.id not in undone else set()
    log = [each for each in log if each.id not in undone]
    picks = [
        Pick.of(start, [each for each in log if pick_of(each) == start.id]) for start in log if start.kind == "pick"
    ]
    last = {each.about: each.winner for each in log if each.kind == "choice" and not each.pick}
    finals = [pick.choices[-1] for pick in picks if pick.winner]
    state = {}
    for each in log:
        winner = each.winner if each.kind == "choice" else None
        likes = each in finals or (winner and not each.pick and last[each.about] == winner)
        if likes or each.kind in ("mark", "note"):
            key = listed_key(owners, *(winner or each.runs[0]).identity)
            mark, note = state.get(key, (None, ""))
            if likes:
                state[key] = "liked", note or each.note or ""
            else:
                state[key] = each.mark if each.kind == "mark" else mark, note if each.note is None else each.note
    still_open = [pick.start.id for pick in picks if not pick.finished]
    return {key: both for key, both in state.items() if any(both)}, still_open[-1:]


def summary(verdicts):
    marks = {key: (each.mark, each.note) for key, each in verdicts.standings.items()}
    return marks, [verdicts.open_pick.start.id] if verdicts.open_pick else []


@pytest.mark.parametrize("owners", [{}, {"g/s/a": "2"}])
def test_every_state_equals_a_replay_however_it_grew_and_stays_so(owners):
    for seed in range(150):
        dice = random.Random(seed)
        log, states = random_log(dice), [Verdicts((), owners)]
        for verdict in log:
            states.append(states[-1].extended([verdict]))
        for count, state in enumerate(states):
            assert summary(state) == replayed(log[:count], owners), (seed, count)
        shuffled = dice.sample(log, len(log))
        assert summary(Verdicts(shuffled[:9], owners).extended(shuffled[9:])) == replayed(log, owners), seed
