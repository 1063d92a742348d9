"""A page's accessibility tree: its controls, and what a persona can do with them.

A ref lasts for one page only, so an action names its control by role and name: `click button "Start"`.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from runbox_desktop.sources.playtest.brief import PASSWORD

_NODE = re.compile(r"""^(\s*)- '?(\w+)(?: "((?:[^"\\]|\\.)*)")?((?: \[[^\]]*\])*)'?(?:: (.*)|:)?$""")
_REF = re.compile(r" \[ref=(\w+)\]")
_PASSING = re.compile(r" \[(?:ref=\w+|active)\]")
_CLICKED = {"button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "menuitemcheckbox", "treeitem"}
_FIELDS = {"textbox", "searchbox", "spinbutton"}
_MOST_CONTROLS = 200
TARGET = r'\w+ "(?:[^"\\]|\\.)*"(?: #\d+)?'


def controls_in(tree: str, origin: str) -> dict[str, str]:
    """Each one's ref, by what an action calls it."""
    found, seen, lines = dict[str, str](), Counter[str](), tree.splitlines()
    for line, after in zip(lines, [*lines[1:], ""], strict=True):
        node = _NODE.match(line)
        if not (node and (ref := _REF.search(node[4]))) or "[disabled]" in node[4]:
            continue
        role, leaves = node[2], re.match(r"""\s*- /url: ["']?(\w+:|//)""", after) and origin not in after
        if (role in _CLICKED | _FIELDS | {"combobox", "slider"} or "[cursor=pointer]" in node[4]) and not leaves:
            words = node[3] or (
                ""
                if role in _FIELDS | {"slider"}
                else json.dumps((node[5] or "").strip('"')[:60], ensure_ascii=False)[1:-1]
            )
            seen[name := f'{role} "{words}"'] += 1
            found[name + f" #{seen[name]}" * (seen[name] > 1)] = ref[1]
    return dict(list(found.items())[:_MOST_CONTROLS])


def without_refs(tree: str) -> str:
    return _PASSING.sub("", tree)


def with_refs(tree: str, controls: Mapping[str, str]) -> str:
    """Only the controls keep one, numbered from the top, so that the same page always reads the same."""
    numbers = {ref: f" [ref=e{at}]" for at, ref in enumerate(controls.values(), 1)}
    return _REF.sub(lambda ref: numbers.get(ref[1], ""), tree).replace(" [active]", "").replace(" [cursor=pointer]", "")


def actions_on(controls: Iterable[str], email: str) -> list[str]:
    """The first are one for each control, in the order of their refs."""
    first, more = [], []
    for name in controls:
        role = name.partition(" ")[0]
        if role in _FIELDS:
            own = PASSWORD if "pass" in name.lower() else email if re.search("mail|user", name, re.IGNORECASE) else ""
            first.append(f"type {name} {own or ('7' if role == 'spinbutton' else 'abc')}")
            more += [f"type {name} -1"] * (not own) + ["press Enter"]
        else:
            first.append(f"click {name}")
            more += ["press ArrowDown"] * (role in ("combobox", "slider"))
    return first + more


def by_name(action: str, actions: Sequence[str]) -> str:
    """An action that names a ref, as a model writes it."""
    written = re.fullmatch(r"(click|type) \[?(?:ref=)?e(\d{1,4})\]?( .*)?", action)
    aimed = written and 0 < int(written[2]) <= len(actions) and re.search(TARGET, actions[int(written[2]) - 1])
    return f"{written[1]} {aimed[0]}{written[3] or ''}" if written and aimed else action
