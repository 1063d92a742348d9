"""What the readers of GDScript and C# share: a script's text, the things it declares, and small helps for its tree."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from runbox_desktop.games.godot.files.text_format import Text
from runbox_desktop.games.syntax_trees import ancestors, code_of, field_of

if TYPE_CHECKING:
    from tree_sitter import Node

NUMBER_LITERALS = ("integer", "float", "integer_literal", "real_literal")
SIGNS = ("unary_operator", "prefix_unary_expression")
OPERATIONS = ("binary_operator", "binary_expression")
FUNCTIONS = ("function_definition", "constructor_definition", "method_declaration", "constructor_declaration")


@dataclass(eq=False)
class Script:
    path: Path
    whole: str
    """The text of its file."""
    source: bytes
    root: "Node"
    offsets: Sequence[int] | None = None
    """For a script that is built into a scene: where each of its characters is in that file."""
    class_name: str = ""
    base: str = ""
    """A class's name, or a path in quotes."""
    members: dict[str, "Member"] = field(default_factory=dict)
    nested: list["Member"] = field(default_factory=list)
    """What its functions and inner classes declare."""
    signals: list[str] = field(default_factory=list)

    @property
    def is_c_sharp(self) -> bool:
        return self.path.suffix == ".cs"

    @property
    def is_built_in(self) -> bool:
        return self.offsets is not None

    def place_of(self, node: "Node") -> Text:
        """The tree counts bytes of the script, and a Text counts characters of the file."""
        start, end = (len(self.source[:each].decode(errors="replace")) for each in node.byte_range)
        if self.offsets is not None:
            start, end = self.offsets[start], self.offsets[end]
        return Text(self.path, self.whole, start, end)


@dataclass(eq=False)
class Member:
    """A constant or a variable, or a bare number in a function."""

    script: Script
    name: str
    kind: Literal["const", "export", "var", "static", "bare"]
    type: str
    """As it is declared, or empty."""
    node: "Node"
    """The declaration."""
    value: "Node | None"
    scope: str = ""
    """The function or inner class that it is in, such as `_process` or `Inner.step`."""
    is_local: bool = False
    is_on_ready: bool = False
    has_getter: bool = False
    setter: str = ""
    limits: "tuple[Node | float, Node | float] | None" = None
    limits_in_degrees: bool = False
    group: str = ""
    """The heading that an exported variable has in the inspector."""
    value_goes_after: "Node | None" = None
    """Where a value can be added if it has none."""

    @property
    def full_name(self) -> str:
        return f"{self.scope}.{self.name}" if self.scope else self.name

    @property
    def place(self) -> Text:
        return self.script.place_of(self.value or self.node)


def parts_of(node: "Node | None") -> list["Node"]:
    """Its children, without punctuation, comments and line continuations."""
    children = node.named_children if node else []
    return [each for each in children if each.type not in ("comment", "line_continuation")]


def child_of(node: "Node", *types: str) -> "Node | None":
    return next((each for each in node.children if each.type in types), None)


def operator_of(node: "Node") -> str:
    signs = (each for each in node.children if not each.is_named or each.type == "assignment_operator")
    return code_of(next(signs, None))


def function_around(node: "Node") -> "Node | None":
    return next((each for each in ancestors(node) if each.type in FUNCTIONS), None)


def name_of(definition: "Node") -> str:
    return "_init" if definition.type == "constructor_definition" else field_of(definition, "name")


def arguments_of(call: "Node") -> list["Node"]:
    arguments = parts_of(child_of(call, "arguments", "argument_list"))
    return [parts_of(each)[-1] if each.type == "argument" else each for each in arguments]


def callee_of(call: "Node") -> str:
    """The name of the function or type that is called, without what it belongs to."""
    return code_of(parts_of(call)[0]).rpartition(".")[2]
