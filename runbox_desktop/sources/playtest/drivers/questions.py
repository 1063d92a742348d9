"""What a text game may wait for apart from its prompt: a key at a pager, a yes or a no, or a number from a menu."""

import re
from functools import lru_cache

_LONGEST_LINE = 300
_PAGER = re.compile(
    r"[-\[(<*. ]+more\b[-\])>*.(\d% ]*|more ?(\.\.\.|…)"
    r"|\W*(please )?(press|hit) \W?(any key|a key|enter|return|space ?(bar)?)\W?"
    r"( (to (continue|go on|proceed|begin|start)|for more))?\W*",
    re.IGNORECASE,
)
_LETTERS = re.compile(r"\by ?(/|or) ?n\b", re.IGNORECASE)
_WORDS = re.compile(r"\byes ?(/|or) ?no\b", re.IGNORECASE)
_CLOSED_QUESTION = re.compile(
    r"(^|[.!?] +)(do|does|did|are|is|would|will|shall|should|have|really)\b[^.!?]*\?$", re.IGNORECASE
)
_MENU_ITEM = re.compile(r"(?:^[ \t]*|  )[\[(]?(\d{1,2})[\]).:] +(\S+(?: \S+)*)", re.MULTILINE)
_SAVES = re.compile(r"\b(auto|quick)?sav(e|ing)", re.IGNORECASE)
_DESTROYS = re.compile(r"\b(delet|eras(e|ing|ure)|overwr|reset|wip(e|ing))", re.IGNORECASE)
_OF_PROGRESS = re.compile(r"\b(progress|saved? ?(game|file|data|slot)s?)\b", re.IGNORECASE)
_A_SAVE = re.compile(r"\b(your|the|this|all|old|existing|current|last) (auto)?saves?\b", re.IGNORECASE)


def last_line(text: str) -> str:
    return text.rstrip().rpartition("\n")[2].strip()[-_LONGEST_LINE:]


def key_for_pager(text: str) -> bytes | None:
    """The key that turns the page, if the text ends at a pager."""
    line = last_line(text).lower()
    if not _PAGER.fullmatch(line):
        return None
    return b" " if "space" in line else b"\n"


def warns_of_losing_saves(page: str) -> bool:
    """One sentence must name the harm and the saves, as a story may well wipe a brow or save a kingdom."""
    sentences = re.split(r"[.!?]|\n\s*\n", page)
    return any(_DESTROYS.search(each) and (_OF_PROGRESS.search(each) or _A_SAVE.search(each)) for each in sentences)


def yes_and_no(text: str) -> tuple[str, ...]:
    """The two answers as the game spells them, if the text ends in such a question."""
    line = last_line(text)
    if _LETTERS.search(line):
        return "y", "n"
    if _WORDS.search(line) or _CLOSED_QUESTION.search(line):
        return "yes", "no"
    return ()


@lru_cache(2048)
def answers_to(text: str) -> tuple[str, ...]:
    """What the text invites a player to type. What could change the player's saved games is left out."""
    answers = yes_and_no(text) or tuple(dict(_MENU_ITEM.findall(text)))
    if len(answers) < 2:
        return ()
    return tuple(each for each in answers if not may_change_saves(each, text))


def may_change_saves(answer: str, text: str) -> bool:
    """Whether it says yes to a question about saved games, or picks from a menu whose line or heading is about them."""
    answer = answer.strip().lower()
    if answer in ("y", "yes"):
        return bool(_DESTROYS.search(text) or _OF_PROGRESS.search(text) or _SAVES.search(last_line(text)))
    line = dict(_MENU_ITEM.findall(text)).get(answer) if answer.isdigit() else None
    if line is None:
        return False
    around = _MENU_ITEM.sub("", text)
    headings = [each for each in around.splitlines() if each.rstrip().endswith(("?", ":"))]
    return bool(_DESTROYS.search(f"{line}\n{around}")) or any(map(_SAVES.search, [line, *headings]))
