"""A page's accessibility tree: its controls, and what a persona can do with them.

A ref lasts for one page only, so an action names its control by role and name: `click button "Start"`.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

from runbox_desktop.sources.playtest.brief import PASSWORD

_NODE = re.compile(r"""^(\s*)- '?(\w+)(?: "((?:[^"\\]|\\.)*)")?((?: \[[^\]]*\])*)'?(?:: (.*)|:)?$""")
_REF = re.compile(r" \[ref=(\w+)\]")
_PASSING = re.compile(r" \[(?:ref=\w+|active)\]")
_CLICKED = {"button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "menuitemcheckbox", "treeitem"}
_FIELDS = {"textbox", "searchbox", "spinbutton"}
_STEPPED = {"combobox", "slider"}
_ABSOLUTE_LINK = re.compile(r"""\s*- /url: ["']?(\w+:|//)""")
_MOST_CONTROLS = 200
TARGET = r'\w+ "(?:[^"\\]|\\.)*"(?: #\d+)?'


def controls_in(tree: str, origin: str) -> dict[str, str]:
    """The ref of each control, by what an action calls it."""
    found: dict[str, str] = {}
    seen = Counter[str]()
    lines = tree.splitlines()
    for line, next_line in zip_longest(lines, lines[1:], fillvalue=""):
        node = _NODE.match(line)
        if node is None:
            continue
        _, role, label, marks, content = node.groups()
        ref = _REF.search(marks)
        is_control = role in _CLICKED | _FIELDS | _STEPPED or "[cursor=pointer]" in marks
        leads_away = _ABSOLUTE_LINK.match(next_line) and origin not in next_line
        if ref is None or not is_control or "[disabled]" in marks or leads_away:
            continue
        label = label or _label_from(role, content or "")
        found[_numbered(f'{role} "{label}"', seen)] = ref[1]
    return dict(list(found.items())[:_MOST_CONTROLS])


def has_control_role(name: str) -> bool:
    return name.partition(" ")[0] in _CLICKED | _FIELDS | _STEPPED


def label_in(name: str) -> str:
    return name.partition('"')[2].rpartition('"')[0].replace('\\"', '"')


def names_of_clickable(labels: Sequence[str]) -> list[str]:
    """What an action calls each of the elements that only look clickable."""
    seen = Counter[str]()
    return [_numbered(f"generic {json.dumps(each, ensure_ascii=False)}", seen) for each in labels[:_MOST_CONTROLS]]


def _numbered(name: str, seen: Counter[str]) -> str:
    seen[name] += 1
    return name if seen[name] == 1 else f"{name} #{seen[name]}"


def _label_from(role: str, content: str) -> str:
    """A control without a label is named by its text, unless that is a value that the player changes."""
    if role in _FIELDS or role == "slider":
        return ""
    return json.dumps(content.strip('"')[:60], ensure_ascii=False)[1:-1]


def without_refs(tree: str) -> str:
    return _PASSING.sub("", tree)


def with_refs(tree: str, controls: Mapping[str, str], clickable: Sequence[str] = ()) -> str:
    """Only the controls keep one, numbered from the top, so that the same page always reads the same.

    What only looks clickable may have no line of its own in the tree, so it is listed at the end.
    """
    numbers = {ref: f" [ref=e{at}]" for at, ref in enumerate(controls.values(), 1)}
    text = _REF.sub(lambda ref: numbers.get(ref[1], ""), tree).replace(" [active]", "").replace(" [cursor=pointer]", "")
    return "\n".join([text, *(f"- {name} [ref=e{at}]" for at, name in enumerate(clickable, len(controls) + 1))])


def actions_on(controls: Iterable[str], email: str) -> list[str]:
    """The first are one for each control, in the order of their refs."""
    first, more = [], []
    for name in controls:
        role = name.partition(" ")[0]
        if role not in _FIELDS:
            first.append(f"click {name}")
            if role in _STEPPED:
                more.append("press ArrowDown")
            continue
        if sign_in := _sign_in_text(name, email):
            first.append(f"type {name} {sign_in}")
        else:
            first.append(f"type {name} {'7' if role == 'spinbutton' else 'abc'}")
            more.append(f"type {name} -1")
        more.append("press Enter")
    return first + more


def _sign_in_text(name: str, email: str) -> str:
    """What the test account has for this field. It is empty for any other field."""
    if "pass" in name.lower():
        return PASSWORD
    return email if re.search("mail|user", name, re.IGNORECASE) else ""


def by_name(action: str, actions: Sequence[str]) -> str:
    """Turns a model's `click e3` into the action that names that control. Any other action stays as it is."""
    written = re.fullmatch(r"(click|type) \[?(?:ref=)?e(\d{1,4})\]?( .*)?", action)
    if written is None:
        return action
    verb, number, text = written.groups("")
    if not 0 < int(number) <= len(actions):
        return action
    target = re.search(TARGET, actions[int(number) - 1])
    return f"{verb} {target[0]}{text}" if target else action
