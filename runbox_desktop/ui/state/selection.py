"""What the operator has selected in the tree or in the history, which the commands act on."""

from dataclasses import dataclass, field

from runbox_desktop.core.runs.item import Item


@dataclass
class Selection:
    items: list[Item] = field(default_factory=list)
    scenario: tuple[str, str] | None = None

    def clear(self) -> None:
        self.items, self.scenario = [], None
