"""What is added to a script as it is served, so that the page can read and set what the script keeps to itself.

Nothing that is added has a line end, so an error still names the line that it has in the file.
"""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

from runbox_desktop.games.syntax_trees import ancestors, field_of
from runbox_desktop.games.web.declarations import FUNCTIONS, Declaration, Script
from runbox_desktop.games.web.paths import hook_name
from runbox_desktop.games.web.syntax import Splice, unwrapped

if TYPE_CHECKING:
    from tree_sitter import Node

_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_NO_OBJECTS = (
    *FUNCTIONS,
    "number",
    "string",
    "template_string",
    "true",
    "false",
    "binary_expression",
    "unary_expression",
)
_LOADING = "Reflect.apply(globalThis.__runbox?.loading ?? Object, null, ["
"""It begins with no bracket, which would continue the line before. In a worker, `Object` hands the promise back."""


def hooks_for(file: str, declarations: Mapping[str, Declaration]) -> list[Splice]:
    """The declarations are given by their labels."""
    splices = []
    for number, (label, declaration) in enumerate(declarations.items()):
        host = declaration.host
        if host is None or declaration.kind == "key":
            continue
        call = _call(hook_name(file, label), declaration)
        if host.type == "class_body":
            # A private field, which the game can't see, runs for each new instance.
            static = "static " if declaration.is_static else ""
            splices.append(Splice(host.start_byte + 1, host.start_byte + 1, f"{static}#runbox{number} = {call};"))
        else:
            end = _end_of_code(host)
            splices.append(Splice(end, end, f";{call};"))
        statement = declaration.node.parent
        if declaration.kind == "variable" and statement and field_of(statement, "kind") == "const":
            splices.append(Splice(statement.start_byte, statement.start_byte + len("const"), "let"))
    return splices


def _end_of_code(node: "Node") -> int:
    """A statement without a semicolon takes in the comment that follows it."""
    while parts := [each for each in node.children if each.type != "comment"]:
        node = parts[-1]
    return node.end_byte


def _call(name: str, declaration: Declaration) -> str:
    """The script may also be run in a worker, which has no `__runbox`."""
    if declaration.kind == "class":
        accessors = "() => this"
    else:
        code = declaration.name if declaration.kind == "variable" else f"this.{declaration.name}"
        accessors = f"() => {code}, ($runbox) => {code} = $runbox"
    return f"globalThis.__runbox?.hook({json.dumps(name)}, {accessors})"


def surveyed_declarations(script: Script) -> dict[str, Declaration]:
    """Those that may lead to something with a place, by their labels."""
    return {label: each for each, label in script.labels.items() if _may_lead_to_a_place(each)}


def _may_lead_to_a_place(declaration: Declaration) -> bool:
    """A hook on each number of a loop would make a game many times slower."""
    if declaration.kind == "member" and declaration.host and declaration.host.type == "class_body":
        # It is reached through its class.
        return False
    if any(each.type in _LOOPS for each in ancestors(declaration.node)):
        return False
    if declaration.value is None or declaration.name[-1:] in "xXyY":
        return True
    return unwrapped(declaration.value).type not in _NO_OBJECTS


def waits_for_imports(script: Script) -> list[Splice]:
    """The clock must wait for an `import(…)`, which the page can't see by itself."""
    splices = []
    for node in script.nodes:
        if node.type == "import" and node.parent and node.parent.type == "call_expression":
            call = node.parent
            splices.append(Splice(node.start_byte, node.end_byte, f"{_LOADING}import"))
            splices.append(Splice(call.end_byte - 1, call.end_byte, ")])"))
    return splices
