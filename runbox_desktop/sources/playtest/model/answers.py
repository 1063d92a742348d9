"""What an OpenAI-compatible server answered: what the model said, or why it said nothing, in the server's own words."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from runbox_desktop.sources.playtest.screen import first_line

_USUAL_WAIT_SECONDS = 2
_LONGEST_WAIT_SECONDS = 20
_THOUGHTS = re.compile(r"\A.*</think>|\A\s*<think>.*", re.DOTALL)
_NO_CREDIT = re.compile(r"insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded")
_ABOUT_THE_KEY = re.compile(r"key|token|credential", re.IGNORECASE)


class NoReply(Exception):
    """The model gave no action for this turn. The message completes a sentence that begins "The model server"."""

    def __init__(self, cause: str, wait_seconds: float = 0, *, is_lasting: bool = False) -> None:
        """If the cause `is_lasting`, asking again can't help until a person has done something."""
        super().__init__(cause)
        self.wait_seconds = wait_seconds
        self.is_lasting = is_lasting


class HttpAnswer(NamedTuple):
    status: int
    body: str
    retry_after: str = ""


class Completion(NamedTuple):
    text: str
    """What the model said, without its thoughts."""
    is_cut_off: bool
    """The model was stopped at the limit on its tokens."""


def tokens_counted_in(answer: HttpAnswer) -> int:
    """It is 0 if the server does not say."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        tokens = json.loads(answer.body)["usage"]["total_tokens"]
        if type(tokens) is int and tokens > 0:
            return tokens
    return 0


def completion_in(answer: HttpAnswer) -> Completion:
    """Raises `NoReply` for an answer that has none."""
    if answer.status != 200:
        raise _failure(answer)
    try:
        whole = json.loads(answer.body)
        # A router has sent its 200 before the model behind it fails.
        if error := whole.get("error") or whole["choices"][0].get("error"):
            raise NoReply(f"reported an error: {_words_of(error)}")
        choice = whole["choices"][0]
        if refusal := choice["message"].get("refusal"):
            raise NoReply(f"passed on the model's refusal: {_words_of(refusal)}")
        text = _THOUGHTS.sub("", _text_of(choice["message"].get("content"))).strip()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NoReply(f"gave a reply that is no chat completion: {_words_of(answer.body)}") from None
    if choice.get("finish_reason") == "content_filter" and not text:
        raise NoReply("held the reply back with its content filter")
    return Completion(text, choice.get("finish_reason") == "length")


def _text_of(content: Any) -> str:
    """The content is a text, null, or a list of parts."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return str(content or "")


def _failure(answer: HttpAnswer) -> NoReply:
    error: Any = answer.body
    with suppress(ValueError, AttributeError, RecursionError):
        whole = json.loads(answer.body)
        error = whole.get("error") or whole
    words = _words_of(error)
    said = f"answered {answer.status}: {words}" if words else f"answered {answer.status}"
    if answer.status == 402 or (answer.status == 429 and _NO_CREDIT.search(answer.body)):
        return NoReply(said, is_lasting=True)
    if answer.status == 429:
        wait = float(answer.retry_after) if answer.retry_after.isdecimal() else _USUAL_WAIT_SECONDS
        return NoReply(said, min(wait, _LONGEST_WAIT_SECONDS))
    # A 403 is as often from a proxy or a moderator, and then the key is not at fault.
    is_json = error != answer.body
    if answer.status == 401 or (answer.status == 403 and is_json and _ABOUT_THE_KEY.search(words)):
        return NoReply(f"{said}. Set its key in the variable RUNBOX_MODEL_KEY", is_lasting=True)
    return NoReply(said)


def _words_of(error: Any) -> str:
    """One line with no full stop, as the sentence that quotes it has its own."""
    if isinstance(error, dict):
        error = error.get("message") or error
    return first_line(" ".join(str(error).split()), 300).rstrip(".")
