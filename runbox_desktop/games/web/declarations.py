"""What a script declares: its variables, its classes and their members, and the keys of objects that have no name."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from runbox_desktop.games.syntax_trees import ancestors, code_of, descendants, field_of
from runbox_desktop.games.web.syntax import line_of, programs_in, unwrapped

if TYPE_CHECKING:
    from tree_sitter import Node

CLASSES = ("class", "class_declaration", "abstract_class_declaration")
_FUNCTIONS_WITH_THIS = ("function_declaration", "function_expression", "method_definition")
FUNCTIONS = (*_FUNCTIONS_WITH_THIS, "arrow_function", "generator_function_declaration")
_FIELDS = ("field_definition", "public_field_definition")
_BLOCKS = ("program", "statement_block", "switch_case", "switch_default")
_HOLDERS_OF_KEYS = ("arguments", "return_statement", "export_statement", "assignment_expression")
_CHANGES = ("assignment_expression", "augmented_assignment_expression", "update_expression")


class Declaration(NamedTuple):
    name: str
    kind: Literal["variable", "member", "class", "key"]
    owner: str
    """The class of a member, or else the function that it is in. It is empty if none of those has a name."""
    node: "Node"
    value: "Node | None"
    host: "Node | None"
    """The statement after which it can be read, or the body of the class whose instances have it."""
    is_static: bool = False

    @property
    def line(self) -> int:
        return line_of(self.node)


class Script:
    """It is never changed, so any thread may use it."""

    def __init__(self, source: bytes, ending: str) -> None:
        self.source = source
        self.programs = programs_in(source, ending)
        self.nodes = [each for program in self.programs for each in descendants(program)]
        self.declarations = _declarations_in(self.nodes)
        self._by_name: dict[str, list[Declaration]] = defaultdict(list)
        self._by_owner: dict[str, list[Declaration]] = defaultdict(list)
        # The keys come last, so that adding one does not change which a name with a number means.
        for each in sorted(self.declarations, key=lambda each: each.kind == "key"):
            self._by_name[each.name].append(each)
            self._by_owner[f"{each.owner}/{each.name}"].append(each)

    def called(self, label: str) -> list[Declaration]:
        """A label is NAME, OWNER/NAME or NAME@NUMBER. A key counts only where nothing else has the name."""
        name, _, number = label.partition("@")
        found = (self._by_owner if "/" in name else self._by_name).get(name, [])
        if number:
            return found[int(number) - 1 : int(number)]
        return [each for each in found if each.kind != "key"] or found

    @cached_property
    def labels(self) -> dict[Declaration, str]:
        """For each declaration, the shortest label that means only it."""
        labels = {}
        for name, alike in self._by_name.items():
            meant = self.called(name)
            by_owner = {owner: self.called(f"{owner}/{name}") for owner in {each.owner for each in alike}}
            for number, each in enumerate(alike, 1):
                if meant == [each]:
                    labels[each] = name
                elif by_owner[each.owner] == [each]:
                    labels[each] = f"{each.owner}/{name}"
                else:
                    labels[each] = f"{name}@{number}"
        return labels

    @cached_property
    def changes(self) -> dict[str, list["Node"]]:
        """The assignments, by the last name of what they assign to."""
        found = defaultdict(list)
        for node in self.nodes:
            if node.type in _CHANGES:
                target = field_of(node, "left") or field_of(node, "argument")
                found[target.rpartition(".")[2]].append(node)
        return dict(found)


@lru_cache(maxsize=256)
def script_of(source: bytes, ending: str) -> Script:
    return Script(source, ending)


def pairs_in(node: "Node | None") -> dict[str, "Node"]:
    """The values of an object literal, by their keys. Anything else has none."""
    node = node and unwrapped(node)
    if node is None or node.type != "object":
        return {}
    pairs = [(field_of(each, "key").strip("'\""), each.child_by_field_name("value")) for each in node.named_children]
    return {key: value for key, value in pairs if value and key.replace("$", "_").isidentifier()}


def _declarations_in(nodes: list["Node"]) -> list[Declaration]:
    declarations: list[Declaration] = []
    members: dict[tuple[int, str], list[Declaration]] = defaultdict(list)
    for node in nodes:
        if node.type == "variable_declarator":
            declarations += _variable(node)
        elif node.type in CLASSES and (name := _name_of(node)):
            declarations.append(
                Declaration(name, "class", _owner_of(node), node, None, node.child_by_field_name("body"))
            )
        elif node.type == "object" and node.parent and node.parent.type in _HOLDERS_OF_KEYS:
            declarations += _keys(node)
        elif found := _member(node):
            holder, member = found
            members[holder.id, member.name].append(member)
    declarations += [min(each, key=_rank_as_first_value) for each in members.values()]
    values = {unwrapped(each.value).id for each in declarations if each.value and each.kind != "key"}
    # An object that is a declaration's value is reached through that.
    kept = [each for each in declarations if not (each.kind == "key" and each.host and each.host.id in values)]
    return sorted(kept, key=lambda each: each.node.start_byte)


def _variable(node: "Node") -> Iterator[Declaration]:
    name, value, statement = node.child_by_field_name("name"), node.child_by_field_name("value"), node.parent
    if statement and statement.parent and statement.parent.type == "export_statement":
        statement = statement.parent
    if name and name.type == "identifier" and _is_in_a_block(statement) and not (value and value.type in CLASSES):
        yield Declaration(code_of(name), "variable", _owner_of(node), node, value, statement)


def _keys(node: "Node") -> list[Declaration]:
    owner = _owner_of(node)
    return [Declaration(key, "key", owner, value, value, node) for key, value in pairs_in(node).items()]


def _member(node: "Node") -> tuple["Node", Declaration] | None:
    """A field, or `this.name = …`, with the class or the function that has it."""
    if node.type in _FIELDS and node.parent and node.parent.parent:
        holder, name = node.parent.parent, field_of(node, "property") or field_of(node, "name")
        is_static = any(each.type == "static" for each in node.children)
        value = node.child_by_field_name("value")
        return holder, Declaration(name, "member", _name_of(holder), node, value, node.parent, is_static)
    target = node.child_by_field_name("left") if node.type == "assignment_expression" else None
    if target is None or target.type != "member_expression" or field_of(target, "object") != "this":
        return None
    function = next((each for each in ancestors(node) if each.type in _FUNCTIONS_WITH_THIS), None)
    if function is None or function.parent is None:
        return None
    name, value = field_of(target, "property"), node.child_by_field_name("right")
    if function.parent.type == "class_body" and function.parent.parent:
        holder = function.parent.parent
        return holder, Declaration(name, "member", _name_of(holder), node, value, function.parent)
    if node.parent and node.parent.type == "expression_statement" and _is_in_a_block(node.parent):
        return function, Declaration(name, "member", _name_of(function), node, value, node.parent)
    return None


def _rank_as_first_value(member: Declaration) -> int:
    """Of the places that give a member a value, its field counts first, and then its constructor."""
    if member.node.type in _FIELDS:
        return 0 if member.value else 3
    is_in_constructor = any(field_of(each, "name") == "constructor" for each in ancestors(member.node))
    return 1 if is_in_constructor else 2


def _is_in_a_block(statement: "Node | None") -> bool:
    return bool(statement and statement.parent and statement.parent.type in _BLOCKS)


def _name_of(node: "Node") -> str:
    """A function or a class without a name is called by the variable that holds it."""
    if node.parent and node.parent.type == "variable_declarator":
        return field_of(node.parent, "name")
    return field_of(node, "name")


def _owner_of(node: "Node") -> str:
    names = (_name_of(each) for each in ancestors(node) if each.type in FUNCTIONS or each.type in CLASSES)
    return next((name for name in names if name.replace("$", "_").isidentifier()), "")
