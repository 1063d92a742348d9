"""One question to an OpenAI-compatible server."""

import ipaddress
import json
import os
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.playtest.files import ModelUse
from runbox_desktop.sources.playtest.screen import first_line

REPLY_SECONDS = 90.0
_MOST_BYTES = 1 << 20
_LONGEST_REST = 20


class NoReply(Exception):
    """It costs a turn. The message goes on from "The model server"."""

    def __init__(self, cause: str, rest: float = 0) -> None:
        super().__init__(cause)
        self.rest = rest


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


def what_is_sent(use: ModelUse) -> str:
    pictures = ", its pictures" * use.pictures
    return (
        f"The game's text{pictures}, the actions taken and the brief, without its "
        f"password, are sent to {urlsplit(use.url).netloc}."
    )


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any, **more: Any) -> None:
        """It could lead off this computer."""


def ask(use: ModelUse, fields: dict[str, Any], check_cancelled: Callable[[], None]) -> str:
    """Returns what the model said, and adds to the tokens that were used."""
    key = os.environ.get("RUNBOX_MODEL_KEY") or os.environ.get("OPENAI_API_KEY") or ""
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key.strip()}"} if key else {})
    base = use.url.rstrip("/").removesuffix("/chat/completions")
    url = f"{base}{'' if urlsplit(base).path else '/v1'}/chat/completions"
    request = Request(url, json.dumps({"model": use.name, **fields}).encode(), headers)
    replies, until = queue.SimpleQueue[bytes | NoReply](), time.monotonic() + REPLY_SECONDS
    # On a thread, as a socket that waits can't be cancelled.
    threading.Thread(target=lambda: replies.put(_post(request, key)), daemon=True).start()
    while time.monotonic() < until:
        check_cancelled()
        with suppress(queue.Empty):
            return _said(use, replies.get(timeout=0.05), len(json.dumps(fields["messages"][0])))
    raise NoReply(f"gave no reply in {REPLY_SECONDS:g} s")


def _post(request: Request, key: str) -> bytes | NoReply:
    opener = build_opener(_NoRedirects, ProxyHandler({} if is_local(request.full_url) else None))
    try:
        try:
            with opener.open(request, timeout=REPLY_SECONDS + 1) as reply:
                return bytes(reply.read(_MOST_BYTES))
        except HTTPError as error:
            with error:
                said, wait = error.read(2000).decode(errors="replace"), error.headers.get("Retry-After", "")
            if error.code == 429:
                return NoReply(
                    "limits the rate of requests (429)", min(int(wait) if wait.isdecimal() else 2, _LONGEST_REST)
                )
            fix = ". Set its key in the variable RUNBOX_MODEL_KEY" * (error.code in (401, 403))
            said = " ".join((said.replace(key, "…") if key else said).split())
            return NoReply(f"answered {error.code}: {first_line(said, 200)}{fix}")
    except (OSError, HTTPException) as error:
        return NoReply(f"can't be reached: {getattr(error, 'reason', error)}")
    except ValueError:
        return NoReply("can't be asked: its address or its key has a character that HTTP does not take")


def _said(use: ModelUse, reply: bytes | NoReply, characters_sent: int) -> str:
    if isinstance(reply, NoReply):
        raise reply
    try:
        whole = json.loads(reply)
        content, tokens = whole["choices"][0]["message"]["content"], (whole.get("usage") or {}).get("total_tokens")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NoReply("gave a reply that is no chat completion") from None
    # The budget must hold with a server that does not count, too.
    use.tokens += tokens if type(tokens) is int and tokens > 0 else (characters_sent + len(reply)) // 3
    return str(content)
