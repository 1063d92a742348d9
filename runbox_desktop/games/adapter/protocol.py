"""Requests, replies, and the rules that an observation keeps."""

import json
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from runbox_desktop.core.text import excerpt
from runbox_desktop.games.adapter import limits
from runbox_desktop.system.documents import Json

_NO_SCORES: Mapping[str, float] = {}
_decode = json.JSONDecoder().decode


class Fault(Exception):
    """The adapter broke the protocol, which fails one game. `kind` is the same whenever it breaks in the same way."""

    def __init__(self, kind: str, cause: str) -> None:
        super().__init__(cause)
        self.kind = kind


class StepReply(NamedTuple):
    action: str | None
    """None for the observation that the game starts with."""
    state_hash: str
    done: bool
    outcome: str | None
    metrics: Mapping[str, float]


class Observation(NamedTuple):
    step: StepReply
    actions: Mapping[str, Mapping[str, float]]
    """The scores of each legal action."""


def request_line(number: int, method: str, params: Json) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}).encode() + b"\n"


def result_of(line: bytes, number: int) -> Any:
    try:
        reply = _decode(line.decode().removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        reply = None
    if type(reply) is not dict or reply.get("jsonrpc") != "2.0":
        noise = excerpt(line[:200].decode(errors="replace").strip())
        raise Fault(
            "noise", f"The adapter printed {noise} on stdout, which is not JSON-RPC 2.0 in UTF-8. Log to stderr."
        )
    if (error := reply.get("error")) is not None:
        message = error.get("message", error) if isinstance(error, dict) else error
        raise Fault("error", f"The adapter answered with an error: {str(message)[:500]}")
    if reply.get("id") != number or reply["id"] is True:
        raise Fault(
            "id", f"The adapter answered with the wrong id, {excerpt(reply.get('id'))}. Repeat the request's id."
        )
    return reply.get("result")


def observation_of(result: Any, action: str | None) -> Observation:
    if type(result) is not dict:
        raise _invalid("result", result, "an object")
    done, outcome, listed = result.get("done"), result.get("outcome"), result.get("actions")
    if type(done) is not bool:
        raise _invalid("done", done, "true or false")
    state_hash = result.get("state_hash")
    if type(state_hash) is not str or not 0 < len(state_hash) <= limits.ID_LENGTH:
        raise _invalid("state_hash", state_hash, f"a string of 1 to {limits.ID_LENGTH} characters")
    if outcome is not None:
        _check_name("outcome", outcome, limits.NAME_LENGTH)
    if listed is None and done:
        listed = []
    if type(listed) is not list or len(listed) > limits.ACTIONS or not (listed or done):
        raise _invalid("actions", listed, f"a list of at most {limits.ACTIONS}, with at least one unless done")
    actions: dict[str, Mapping[str, float]] = {}
    for each in listed:
        if type(each) is not dict:
            raise _invalid("action", each, 'an object with an "id"')
        name: Any = each.get("id")
        _check_name("action id", name, limits.ID_LENGTH)
        if name in actions:
            raise _invalid("action id", name, "unique")
        scores = each.get("scores")
        actions[name] = _NO_SCORES if scores is None else _numbers("scores", scores, limits.SCORES, math.inf)
    metrics = result.get("metrics")
    metrics = {} if metrics is None else _numbers("metrics", metrics, limits.METRICS, limits.METRIC_SIZE)
    return Observation(StepReply(action, state_hash, done, outcome, metrics), actions)


def _check_name(field: str, name: Any, longest: int) -> None:
    if type(name) is not str or not 0 < len(name) <= longest:
        raise _invalid(field, name, f"a string of 1 to {longest} characters")
    if name in limits.REFUSED_NAMES:
        raise _invalid(field, name, "none of __proto__, constructor and prototype")


def _numbers(field: str, numbers: Any, most: int, largest: float) -> Mapping[str, float]:
    if type(numbers) is not dict or len(numbers) > most:
        raise _invalid(field, numbers, f"an object of at most {most} numbers")
    for name, value in numbers.items():
        if not 0 < len(name) <= limits.NAME_LENGTH or name in limits.REFUSED_NAMES:
            _check_name(f"name in {field}", name, limits.NAME_LENGTH)
        is_finite = type(value) is int or (type(value) is float and math.isfinite(value))
        if not is_finite or abs(value) > largest:
            rule = "a finite number" if largest == math.inf else "a finite number within ±1e15"
            raise _invalid(f"{field}.{name}", value, rule)
    return numbers


def _invalid(field: str, value: Any, rule: str) -> Fault:
    found = "missing" if value is None else excerpt(value)
    return Fault(f"invalid {field}", f"The observation's {field} is {found}. It must be {rule}.")
