"""Reading a text game's replies for where the player is. A wrong guess costs a persona some steps, and nothing else."""

import re
from functools import lru_cache

_MOVE = re.compile(
    r"(go|walk|enter|climb|leave|exit)\b.*|(north|south)?-?(east|west)|north|south|[ns]?[ew]|[nsud]|up|down|in|out|back|left|right",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"n['’]t\b|\b(no|not|cannot|nothing|unsure|unknown|locked|blocked|already|huh|please)\b", re.IGNORECASE
)
_LONGEST_REFUSAL = 170


@lru_cache(2048)
def is_move(action: str) -> bool:
    return bool(_MOVE.fullmatch(action))


@lru_cache(2048)
def read_reply(reply: str) -> tuple[bool, str]:
    """Whether it begins with a refusal, and the line after any, which may name a place."""
    paragraphs = [each.strip() for each in reply.split("\n\n", 2) if each.strip()]
    first, second = [*paragraphs, "", ""][:2]
    first_sentence = first.partition(". ")[0]
    sounds_refusing = bool(_REFUSAL.search(first_sentence)) or first.endswith("?")
    if not sounds_refusing or len(first) >= _LONGEST_REFUSAL:
        return False, first.partition("\n")[0]
    if second.endswith("?"):
        return True, ""
    return True, second.partition("\n")[0]


@lru_cache(2048)
def mentioned(reply: str, actions: tuple[str, ...]) -> frozenset[str]:
    """The actions whose last word, or number, is in the reply."""
    words = set(re.findall(r"\w{3,}|\d+", reply.lower()))
    return frozenset(each for each in actions if each.rpartition(" ")[2].lower() in words)
