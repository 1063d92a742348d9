"""The colours that the window and every export share."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Colors:
    window: str
    panel: str
    stage: str
    field: str
    raised: str
    selected: str
    line: str
    text: str
    dim: str
    faint: str
    a: str
    b: str
    good: str
    warn: str
    bad: str
    like: str

    def slot(self, slot: int) -> str:
        return self.a if slot == 0 else self.b


DARK = Colors(
    window="#17191f",
    panel="#1c1f26",
    stage="#0f1014",
    field="#14161b",
    raised="#272b35",
    selected="#333947",
    line="#303542",
    text="#e6e8ee",
    dim="#9ba3b4",
    faint="#646c7d",
    a="#4cb2ff",
    b="#ffa94d",
    good="#5fcf91",
    warn="#e9c46a",
    bad="#ff7575",
    like="#ff7aa8",
)
LIGHT = Colors(
    window="#f4f5f8",
    panel="#ffffff",
    stage="#e9ebf0",
    field="#f8f9fb",
    raised="#f0f2f6",
    selected="#dfe4ed",
    line="#d5d9e2",
    text="#1b1f29",
    dim="#5a6375",
    faint="#9aa2b1",
    a="#0a6ac0",
    b="#b85800",
    good="#187a45",
    warn="#8a6100",
    bad="#c42f2f",
    like="#d1306f",
)
