"""What a persona has learned of a game: the places that it has been to, and where each action led."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from runbox_desktop.sources.playtest.screen import Screen

_FARTHEST_LOOK = 300


@dataclass(eq=False)
class Place:
    actions: Sequence[str] = ()
    tried: Counter[str] = field(default_factory=Counter)
    leads: dict[str, "Place"] = field(default_factory=dict)
    """Only the actions that led elsewhere, the last time."""
    fatal: set[str] = field(default_factory=set)

    @property
    def safe(self) -> list[str]:
        return [each for each in self.actions if each not in self.fatal] if self.fatal else list(self.actions)


class Memory:
    """A text game shows only its reply, so the place is taken to be the last reply that was no mere remark.

    A remark, such as a refusal, is known by coming twice in a row.
    """

    def __init__(self, *, shows_state: bool) -> None:
        self.here = Place()
        self.taken: list[tuple[Place, str]] = []
        """In this playthrough."""
        self.since_news = 0
        self.uses, self.news, self.moves = Counter[str](), Counter[str](), Counter[str]()
        """For each action: how often it was taken, showed something new, and led elsewhere."""
        self._shows_state, self._state = shows_state, ""
        self._places: dict[str, Place] = defaultdict(Place)
        self._seen: set[str] = set()
        self._remarks: dict[str, set[str]] = defaultdict(set)
        """Each with the actions that it has answered."""

    def begin(self, screen: Screen) -> None:
        self.here, self.taken, self.since_news, self._state = self._places[screen.state], [], 0, screen.state
        self.here.actions = screen.actions
        self._seen.add(screen.state)

    def learn(self, action: str, screen: Screen | None) -> None:
        """With no screen, the action was not there to be taken."""
        before = self.here
        before.tried[action] += 1
        self.uses[action] += 1
        self.since_news += 1
        if screen is None:
            before.fatal.add(action)
            return
        if screen.state not in self._seen:
            self._seen.add(screen.state)
            self.news[action] += 1
            self.since_news = 0
        if screen.ended:
            before.fatal.add(action)
        elif self._shows_state or not self._is_remark(action, screen.state):
            self.here = self._places[screen.state]
            self.here.actions = screen.actions
        if self.here is not before and self._state != screen.state:
            before.leads[action] = self.here
            self.moves[action] += 1
        else:
            before.leads.pop(action, None)
        self.taken.append((before, action))
        self._state = screen.state

    def _is_remark(self, action: str, reply: str) -> bool:
        answered = self._remarks[reply]
        if reply == self._state and self.taken and self.taken[-1][1] == action and action not in answered:
            answered.add(action)
            # So the step before led nowhere either.
            self.here = self.taken[-1][0]
            self.moves[action] -= bool(self.here.leads.pop(action, None))
        return action in answered or len(answered) > 1

    @property
    def is_unsure(self) -> bool:
        """The last reply was new, and to repeat its action would tell whether it is a remark."""
        repeated = len(self.taken) > 1 and self.taken[-1][1] == self.taken[-2][1]
        return not (self._shows_state or self.since_news or repeated)

    def avoid(self, step: int) -> None:
        """That step of this playthrough led into a trap."""
        for place, action in self.taken[step - 1 : step]:
            place.fatal.add(action)

    def nearby(self) -> Iterator[tuple[Place, str | None, int]]:
        """The places that it knows a way to, the nearest first, each with the first action and the distance."""
        line, found = deque[tuple[Place, str | None, int]]([(self.here, None, 0)]), {self.here}
        while line and len(found) < _FARTHEST_LOOK:
            yield (next_up := line.popleft())
            place, first, distance = next_up
            for action, other in place.leads.items():
                if other not in found and action not in place.fatal:
                    found.add(other)
                    line.append((other, action if first is None else first, distance + 1))
