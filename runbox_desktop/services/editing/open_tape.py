"""A tape's file, with the edits that have been made to it since it was read."""

from pathlib import Path

from runbox_desktop.core.errors import Refusal
from runbox_desktop.games.edits import Edit, Edits
from runbox_desktop.games.tape import Tape, read_tape_text
from runbox_desktop.games.tape_text import tape_in_text, text_with


class ChangedOutside(Refusal):
    """The file is no longer what the edits were made to."""


class OpenTape:
    def __init__(self, path: Path) -> None:
        text = read_tape_text(path)
        if text is None:
            raise Refusal(f"There is no tape {path}. Make one with Game › New Scenario.")
        self.path, self.text = path, text
        self.saved = self.tape = tape_in_text(text, path)
        self.earlier: list[Tape] = []
        self.undone: list[Tape] = []
        self._reported_text: str | None = None
        """What the file held when a save was last refused."""

    @property
    def is_changed(self) -> bool:
        return not _are_alike(self.tape, self.saved)

    def change(self, tape: Tape) -> None:
        if not _are_alike(tape, self.tape):
            self.earlier.append(self.tape)
            self.tape = tape
            self.undone = []

    def change_from(self, origin: "OpenTape", tape: Tape) -> None:
        """For a tape that was made from another reading of the file. Saving tells of an outside edit since that one."""
        self.text, self.saved = origin.text, origin.saved
        self.change(tape)

    def undo(self) -> None:
        if self.earlier:
            self.undone.append(self.tape)
            self.tape = self.earlier.pop()

    def redo(self) -> None:
        if self.undone:
            self.earlier.append(self.tape)
            self.tape = self.undone.pop()

    def save(self, *, over_theirs: bool = False) -> None:
        """Writes all of it or nothing. `over_theirs` replaces the outside edit that was reported, and no later one."""
        present = read_tape_text(self.path) or ""
        may_replace = over_theirs and present == self._reported_text
        if present != self.text and not may_replace:
            self._reported_text = present
            raise ChangedOutside(
                f"{self.path.name} was changed outside while you edited it, so nothing was saved. "
                "Save yours over it, or discard your edits to see that change."
            )
        text = text_with(self.tape, self.text, self.path)
        Edits([Edit(self.path, present, text)], []).make()
        # The file may have kept line ends of its own.
        self.text = read_tape_text(self.path) or text
        self.saved = self.tape


def _are_alike(one: Tape, other: Tape) -> bool:
    """An input that has no holds is the same as none."""

    def plain(tape: Tape) -> Tape:
        holds = {name: own for name, own in tape.holds.items() if own}
        return tape._replace(holds=holds, pointer_at=list(tape.pointer_at), pointer_by=list(tape.pointer_by))

    return one is other or plain(one) == plain(other)
