"""Each mock answers as a usual server does."""

import json
from contextlib import contextmanager

import pytest

from runbox_desktop.sources.playtest.files import ModelUse
from runbox_desktop.sources.playtest.model import server
from runbox_desktop.sources.playtest.model.answers import NoReply
from tests.playtest import games

TURN = '{"action": "a"}'
MESSAGES = [{"role": "system", "content": "Answer in JSON."}]


def completion(content=TURN, finish="stop", tokens=10, **more):
    choice = {"message": {"role": "assistant", "content": content, **more}, "finish_reason": finish}
    return 200, json.dumps({"choices": [choice], "usage": {"total_tokens": tokens}})


def error(status, message, **more):
    return status, json.dumps({"error": {"message": message, **more}})


@contextmanager
def asking(answer, **fields):
    """Gives a function that asks once, the model's use, and the requests that came."""
    requests = []

    def handle(path, body, headers):
        requests.append(json.loads(body))
        return answer(requests[-1], headers)

    with games.server(handle) as url:
        use = ModelUse(name="m", url=url, **fields)
        yield (lambda: server.ask(use, MESSAGES, {"type": "object"}, lambda: None)), use, requests


def reasoning_model(needs):
    def answer(request, _):
        if "max_tokens" in request:
            return error(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
        room = request["max_completion_tokens"]
        return completion(tokens=needs) if room >= needs else completion("", "length", room)

    return answer


def test_a_reasoning_model_gets_the_room_that_it_needs_and_keeps_it():
    with asking(reasoning_model(2500)) as (ask, use, requests):
        assert [ask(), ask()] == [TURN, TURN]
    assert [each.get("max_completion_tokens") for each in requests] == [None, 1000, 4000, 4000]
    assert use.tokens == 1000 + 2 * 2500


def test_a_model_that_never_stops_reasoning_is_given_up_in_its_first_turn():
    with asking(reasoning_model(10**6)) as (ask, use, _), pytest.raises(NoReply, match="finish_reason") as raised:
        ask()
    assert (raised.value.is_lasting, use.tokens) == (True, 21_000)


def test_more_room_is_never_more_than_the_budget():
    with asking(reasoning_model(10**6), max_tokens=1500) as (ask, use, _), pytest.raises(NoReply, match="used up"):
        ask()
    assert use.tokens == 1500


def test_ollama_is_capped_by_the_one_field_that_it_reads():
    with asking(lambda request, _: completion(tokens=request.get("max_tokens", 99_999))) as (ask, use, _):
        ask()
    assert use.tokens == 1000


@pytest.mark.parametrize("status", [400, 422])
@pytest.mark.parametrize(
    ("taken", "asked"),
    [
        (("json_object",), ["json_schema", "json_object", "json_object"]),
        ((), ["json_schema", "json_object", None, None]),
    ],
)
def test_a_format_that_is_refused_is_not_asked_for_again(status, taken, asked):
    def kind(request):
        return request.get("response_format", {}).get("type")

    def deepseek(request, _):
        if kind(request) in (None, *taken):
            return completion()
        return error(status, "This response_format type is unavailable now")

    with asking(deepseek) as (ask, _, requests):
        assert [ask(), ask()] == [TURN, TURN]
    assert list(map(kind, requests)) == asked


@pytest.mark.parametrize(
    "content", ['<think>Or {"action": "b"}?</think>\n' + TURN, [{"type": "thinking"}, {"type": "text", "text": TURN}]]
)
def test_thoughts_are_no_part_of_the_answer(content):
    with asking(lambda *_: completion(content)) as (ask, _, _):
        assert ask() == TURN


@pytest.mark.parametrize(
    ("answer", "said", "is_lasting"),
    [
        (error(429, "No quota is left.", type="insufficient_quota"), "answered 429: No quota is left", True),
        (error(429, "Slow down.", code="rate_limit_exceeded"), "answered 429: Slow down", False),
        (error(402, "Add credits"), "answered 402: Add credits", True),
        (completion(None, refusal="I won't play this."), "passed on the model's refusal: I won't play this", False),
        (completion(None, "content_filter"), "held the reply back with its content filter", False),
        (error(200, "The provider is down", code=502), "reported an error: The provider is down", False),
        ((200, '{"choices": [{"error": {"message": "Cut"}}]}'), "reported an error: Cut", False),
        ((404, '{"error": "No model m"}'), "answered 404: No model m", False),
        ((403, "error code: 1010"), "answered 403: error code: 1010", False),
        (error(401, "Bad key s3cret"), "answered 401: Bad key …. Set its key in the variable RUNBOX_MODEL_KEY", True),
    ],
)
def test_a_failure_is_told_in_the_servers_own_words(monkeypatch, answer, said, is_lasting):
    monkeypatch.setenv("RUNBOX_MODEL_KEY", "s3cret")
    with asking(lambda *_: answer) as (ask, _, requests), pytest.raises(NoReply) as raised:
        ask()
    assert (str(raised.value), raised.value.is_lasting, len(requests)) == (said, is_lasting, 1)


def test_a_proxy_that_blocks_urllib_is_told_who_is_asking():
    def proxy(_, headers):
        return (403, "error code: 1010") if headers["User-Agent"].startswith("Python-urllib") else completion()

    with asking(proxy) as (ask, _, _):
        assert ask() == TURN


def test_no_quota_stops_the_playtest_at_the_first_request(runbox, project):
    games.script(project, "while True: print(input('> '))")
    with asking(lambda *_: error(429, "No quota is left.", type="insufficient_quota")) as (_, use, requests):
        report = runbox("playtest", "g", "--model", "m", "--model-url", use.url, code=1)
    assert ("No quota is left" in report["remarks"][0], len(requests)) == (True, 1)


def test_the_question_about_a_remote_server_names_the_key_and_does_not_show_it(monkeypatch):
    use = ModelUse(name="m", url="https://models.invalid/v1")
    for name in ("RUNBOX_MODEL_KEY", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    assert "No key is sent" in server.what_is_sent(use)
    for name in ("OPENAI_API_KEY", "RUNBOX_MODEL_KEY"):
        monkeypatch.setenv(name, "s3cret")
        assert (name in server.what_is_sent(use), "s3cret" in server.what_is_sent(use)) == (True, False)
