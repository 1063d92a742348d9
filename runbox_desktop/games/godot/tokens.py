"""A GDScript as its tokens, to find what a member is asked of and what a call is given.

The parser's tree can't tell that: it reads `a.b - c.d.e()` as `(a.b - c.d).e()`, and it gives up on some valid scripts.
"""

from typing import NamedTuple

from runbox_desktop.games.godot.syntax import parse_gdscript

_LITERALS = ("string", "string_name", "node_path", "get_node")
_PASSED_OVER = ("comment", "line_continuation", "region_start", "region_end")
_OPENING = ("(", "[", "{")
_CLOSING = (")", "]", "}")


class Token(NamedTuple):
    kind: str
    """Such as "identifier", "string", "return" or "("."""
    text: str
    start: int
    end: int
    """These two count bytes."""


class Tokens:
    """A place is the index of a token."""

    def __init__(self, source: bytes) -> None:
        self.all: list[Token] = []
        self._source = source
        waiting = [parse_gdscript(source)]
        while waiting:
            node = waiting.pop()
            if node.type in _PASSED_OVER or node.start_byte == node.end_byte:
                continue
            if node.children and node.type not in _LITERALS:
                waiting.extend(reversed(node.children))
                continue
            text = source[node.start_byte : node.end_byte].decode(errors="replace")
            self.all.append(Token(node.type, text, node.start_byte, node.end_byte))

    def text(self, place: int) -> str:
        """Empty beyond either end."""
        return self.all[place].text if 0 <= place < len(self.all) else ""

    def starts_line(self, place: int) -> bool:
        return place == 0 or b"\n" in self._source[self.all[place - 1].end : self.all[place].start]

    def start_of_receiver(self, member: int) -> int:
        """Where `a.b(c)[0]` begins, given the place of `d` in `a.b(c)[0].d`."""
        place = member - 2
        while place > 0:
            if self.text(place) in _CLOSING:
                place = self._opening_of(place)
                if self.starts_line(place) or not self._ends_value(place - 1):
                    return place
                place -= 1
            elif self.text(place - 1) == ".":
                place -= 2
            else:
                return place
        return 0

    def arguments(self, function: int) -> list[list[Token]]:
        """The tokens of each argument of the call whose name is at this place."""
        arguments: list[list[Token]] = [[]]
        depth = 0
        for place in range(function + 2, len(self.all)):
            token = self.all[place]
            if token.text in _OPENING:
                depth += 1
            elif token.text in _CLOSING:
                depth -= 1
            if depth < 0:
                return [each for each in arguments if each]
            if depth == 0 and token.text == ",":
                arguments.append([])
            else:
                arguments[-1].append(token)
        return []

    def _ends_value(self, place: int) -> bool:
        return self.all[place].kind in ("identifier", *_LITERALS, *_CLOSING)

    def _opening_of(self, closing: int) -> int:
        depth = 0
        for place in range(closing, 0, -1):
            if self.text(place) in _CLOSING:
                depth += 1
            elif self.text(place) in _OPENING:
                depth -= 1
            if depth == 0:
                return place
        return 0
