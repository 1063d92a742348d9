import json
import time
from itertools import chain, repeat

import pytest

from runbox_desktop.sources.playtest.model import server
from runbox_desktop.sources.playtest.model.player import summed_up
from tests.playtest import games
from tests.playtest.test_findings import steps_of

COUNTS_LOGINS = """
logins = 0
while True:
    line = input("> ")
    if line == "hunter2":
        logins += 1
    print(logins, line)
"""


def says(content, **more):
    content = content if isinstance(content, str) else json.dumps(content)
    return 200, json.dumps({"choices": [{"message": {"content": content}}], "usage": {"total_tokens": 10}})


@pytest.fixture
def play(runbox, project):
    games.script(project, COUNTS_LOGINS, brief="brief.json")
    (project / "brief.json").write_text('{"goals": [{"goal": "Win"}], "test_account": {"password": "hunter2"}}')

    def run(url, *more, code=0):
        return runbox("playtest", "g", "--model", "m", "--model-url", url, "--max-actions", 6, *more, code=code)

    return run


def test_a_model_chooses_one_action_a_turn_and_its_impression_cites_the_screen(play, monkeypatch):
    monkeypatch.setenv("RUNBOX_MODEL_KEY", "k1")
    asked = []

    def answer(path, body, headers):
        asked.append((path, headers["Authorization"], body.decode()))
        return says({"action": "{password}\nquit", "remark": "hm", "problem": "Lost" if len(asked) == 3 else "none"})

    with games.server(answer) as url:
        report = play(url, "--personas", "newcomer", "--strict")
    (finding,) = report["findings"]
    assert [finding[key] for key in ("kind", "status", "step", "screen")] == [
        "impression",
        "unconfirmed",
        2,
        "2 {password}",
    ]
    assert (report["tokens"], asked[0][:2], steps_of(report)[1].remark) == (
        60,
        ("/v1/chat/completions", "Bearer k1"),
        "hm",
    )
    assert ("Win" in asked[-1][2], "hunter2" in str(asked)) == (True, False)


def test_a_bad_or_slow_reply_costs_a_turn_and_a_budget_ends_the_playthrough(play, monkeypatch):
    monkeypatch.setattr(server, "REPLY_SECONDS", 0.3)
    bad = [
        lambda: says("words"),
        lambda: (429, "", ("Retry-After", "0")),
        lambda: time.sleep(0.5) or says(""),
        lambda: (200, "<"),
    ]
    replies = chain(bad, repeat(lambda: says({"action": "a"})))
    with games.server(lambda *_: next(replies)()) as url:
        report = play(url, "--personas", "veteran", "--max-tokens", 20)
    assert [step.missed for step in steps_of(report)[1:]] == [True] * 4 + [False]
    assert report["playthroughs"][0]["ended"] == "budget"


def test_a_server_that_fails_is_named_and_the_playtest_goes_on_later(play, runbox):
    reply = [(500, "overloaded")]
    with games.server(lambda *_: reply[0]) as url:
        report = play(url, "--personas", "newcomer,explorer", code=1)
        assert "answered 500: overloaded" in report["remarks"][0]
        assert [each["ended"] for each in report["playthroughs"][:2]] == [None, "patience"]
        reply[0] = says({"action": "a"})
        assert runbox("playtest", "--resume", report["playtest_dir"])["playthroughs"][0]["ended"] == "patience"
    assert "can't be reached" in play(url, code=1)["remarks"][0]


def test_a_remote_server_needs_leave_and_a_redirect_is_not_followed(play, runbox):
    said = runbox.refusal("playtest", "g", "--model", "m", "--model-url", "https://models.invalid/v1")
    assert ("sent to models.invalid" in said, "--allow-remote" in said) == (True, True)
    paths = []
    with games.server(lambda path, *_: paths.append(path) or (302, "", ("Location", "/away"))) as url:
        play(url, code=1)
    assert set(paths) == {"/v1/chat/completions"}


def test_a_long_screen_keeps_its_controls_and_its_news():
    old = [f"- text: {'word' * (at % 7)} {chr(97 + at % 26)}" for at in range(900)]
    lines = ["- text: You are hit", *(f"- listitem: coin {at}" for at in range(500)), '- button "Go" [ref=e1]', *old]
    short = summed_up("\n".join(lines), "\n".join(old))
    assert (len(short) < 3500, "You are hit" in short, "[ref=e1]" in short, "497 more" in short) == (True,) * 4
