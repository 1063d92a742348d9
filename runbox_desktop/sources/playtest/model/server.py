"""One question to an OpenAI-compatible server."""

import ipaddress
import json
import os
import queue
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from runbox_desktop import __version__
from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.playtest.files import ModelUse
from runbox_desktop.sources.playtest.model.answers import HttpAnswer, NoReply, completion_in, tokens_counted_in

REPLY_SECONDS = 90.0
_MOST_BYTES = 1 << 20
_MOST_TOKENS_A_TURN = 16_000
_KEY_VARIABLES = ("RUNBOX_MODEL_KEY", "OPENAI_API_KEY")
_SHORTEST_SECRET = 8
_ABOUT_THE_FORMAT = re.compile(r"response_format|json_schema|json_object|structured output", re.IGNORECASE)


def is_local(url: str) -> bool:
    try:
        parts = urlsplit(url)
        host = parts.hostname if parts.scheme in ("http", "https") and parts.port != 0 and not parts.username else None
    except ValueError:
        host = None
    if not host:
        raise Refusal(
            "That is not a model server's address. Write one such as http://localhost:8080/v1, with no key in it."
        )
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _key_variable() -> str | None:
    return next((name for name in _KEY_VARIABLES if os.environ.get(name, "").strip()), None)


def what_is_sent(use: ModelUse) -> str:
    pictures = ", its pictures" if use.pictures else ""
    variable = _key_variable()
    key = f"So is the key in the variable {variable}." if variable else "No key is sent."
    return (
        f"The game's text{pictures}, the actions taken and the brief, without its "
        f"password, are sent to {urlsplit(use.url).netloc}. {key}"
    )


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any, **more: Any) -> None:
        """No redirect is followed, as one could lead off this computer."""


def ask(use: ModelUse, messages: list[Any], schema: dict[str, Any], check_cancelled: Callable[[], None]) -> str:
    """Returns what the model said. `use` gains the tokens that were used, and what was learned of the server."""
    while True:
        answer = _exchange(use, _fields(use, messages, schema), check_cancelled)
        if answer.status in (400, 422) and _adapt(use, answer.body):
            continue
        counted = tokens_counted_in(answer)
        # A refusal is billed too.
        use.tokens += counted
        completion = completion_in(answer)
        if not counted:
            # The budget must hold with a server that does not count.
            use.tokens += (len(json.dumps(messages[0])) + len(answer.body)) // 3
        if not completion.is_cut_off or completion.text.endswith("}"):
            return completion.text
        # A reasoning model's thoughts count against the limit, so it is asked again with more room.
        if use.tokens >= use.max_tokens:
            raise NoReply("was cut off before the model had answered, as the playtest's tokens are used up")
        if use.tokens_a_turn >= _MOST_TOKENS_A_TURN:
            raise NoReply(
                f"let the model use {use.tokens_a_turn:,} tokens on one turn, and it had still not answered "
                "(finish_reason is length). Choose a model that reasons less",
                is_lasting=True,
            )
        use.tokens_a_turn = min(4 * use.tokens_a_turn, _MOST_TOKENS_A_TURN)


def _fields(use: ModelUse, messages: list[Any], schema: dict[str, Any]) -> dict[str, Any]:
    limit = min(use.tokens_a_turn, use.max_tokens - use.tokens)
    fields: dict[str, Any] = {"model": use.name, "messages": messages, use.limit_field: limit}
    if use.reply_format == "json_schema":
        named = {"name": "turn", "strict": True, "schema": schema}
        fields["response_format"] = {"type": "json_schema", "json_schema": named}
    elif use.reply_format == "json_object":
        fields["response_format"] = {"type": "json_object"}
    return fields


def _adapt(use: ModelUse, complaint: str) -> bool:
    """Gives up the field that a server has refused. Returns False if it is none that has a substitute.

    `max_tokens` comes first because a server that does not know the newer name, such as Ollama, ignores it silently.
    """
    if use.limit_field == "max_tokens" and "max_completion_tokens" in complaint:
        use.limit_field = "max_completion_tokens"
        return True
    if use.reply_format != "text" and _ABOUT_THE_FORMAT.search(complaint):
        use.reply_format = "json_object" if use.reply_format == "json_schema" else "text"
        return True
    return False


def _exchange(use: ModelUse, fields: dict[str, Any], check_cancelled: Callable[[], None]) -> HttpAnswer:
    # Some proxies block the user agent that urllib gives by default.
    headers = {"Content-Type": "application/json", "User-Agent": f"runbox-desktop/{__version__}"}
    key = ""
    if variable := _key_variable():
        key = os.environ[variable].strip()
        headers["Authorization"] = f"Bearer {key}"
    base = use.url.rstrip("/").removesuffix("/chat/completions")
    url = f"{base}{'' if urlsplit(base).path else '/v1'}/chat/completions"
    request = Request(url, json.dumps(fields).encode(), headers)
    answers = queue.SimpleQueue[HttpAnswer | NoReply]()
    until = time.monotonic() + REPLY_SECONDS
    # On a thread, as a socket that waits can't be cancelled.
    threading.Thread(target=lambda: answers.put(_post(request)), daemon=True).start()
    while time.monotonic() < until:
        check_cancelled()
        with suppress(queue.Empty):
            answer = answers.get(timeout=0.05)
            if isinstance(answer, NoReply):
                raise answer
            # A server may quote the key. A short stand-in, such as "x", would also match words of the model's.
            if key and (answer.status != 200 or len(key) >= _SHORTEST_SECRET):
                return answer._replace(body=re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "…", answer.body))
            return answer
    raise NoReply(f"gave no reply in {REPLY_SECONDS:g} s")


def _post(request: Request) -> HttpAnswer | NoReply:
    opener = build_opener(_NoRedirects, ProxyHandler({} if is_local(request.full_url) else None))
    try:
        try:
            reply = opener.open(request, timeout=REPLY_SECONDS + 1)
        except HTTPError as error:
            reply = error
        with reply:
            body = reply.read(_MOST_BYTES).decode(errors="replace")
            return HttpAnswer(reply.status, body, reply.headers.get("Retry-After", ""))
    except (OSError, HTTPException) as error:
        return NoReply(f"can't be reached: {getattr(error, 'reason', error)}")
    except ValueError:
        return NoReply("can't be asked: its address or its key has a character that HTTP does not take")
