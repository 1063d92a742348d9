"""What a persona has learned of a game: the places that it has been to, and where each action led."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from runbox_desktop.sources.playtest.replies import is_move, mentioned, read_reply
from runbox_desktop.sources.playtest.screen import HURRIED, Screen, without_numbers

_FARTHEST_LOOK = 300
_SHORT_REPLY = 20


@dataclass(eq=False)
class Place:
    actions: Sequence[str] = ()
    risky: set[str] = field(default_factory=set)
    """What led to a fault here, or in a place that looks like this one."""
    fatal: set[str] = field(default_factory=set)
    """What ended the game here."""
    hinted: set[str] = field(default_factory=set)
    tried: Counter[str] = field(default_factory=Counter)
    leads: dict[str, "Place"] = field(default_factory=dict)
    """Only the actions that led elsewhere."""
    open: dict[str, None] = field(default_factory=dict)
    """In a text game, the ways that have worked here, in order."""
    visits: int = 0
    is_maze: bool = False

    @property
    def safe(self) -> list[str]:
        return [each for each in self.actions if each not in self.fatal] if self.fatal else list(self.actions)


class Memory:
    def __init__(self, *, shows_state: bool) -> None:
        self.here = Place()
        self.taken: list[tuple[Place, str]] = []
        """In this playthrough."""
        self.since_news = 0
        self.uses, self.news, self.moves = Counter[str](), Counter[str](), Counter[str]()
        """For each action: how often it was taken, showed something new, and led elsewhere."""
        self.is_asked = False
        self._shows_state = shows_state
        self._put_off: list[tuple[Place, str]] = []
        self._effects: set[tuple[str, str]] = set()
        self._places: dict[str, Place] = {}
        self._risks: dict[str, set[str]] = defaultdict(set)
        self._seen: set[str] = set()
        self._ways: set[str] = set()
        """In a text game, the actions that are taken to lead to another place."""

    def begin(self, screen: Screen) -> None:
        self.taken, self.since_news, self.is_asked = [], 0, False
        # What was picked up is lost, so it is worth picking up again.
        for place in self._places.values() if self._effects else ():
            place.tried -= Counter({action: place.tried[action] for action, _ in self._effects})
        self._effects = set()
        self._seen.add(screen.state)
        if self._shows_state:
            self.here = self._place(screen.state, screen)
        else:
            ways = set(filter(is_move, screen.actions))
            self._ways |= ways if len(ways) > 1 else set(screen.actions)
            self.here = self._place(screen.text.rpartition("\n\n")[2].partition("\n")[0], screen)
            self.here.hinted |= mentioned(screen.text, tuple(screen.actions))

    def learn(self, action: str, screen: Screen | None) -> None:
        """With no screen, the action was not there to be taken."""
        before, action = self.here, action.removeprefix(HURRIED) if self._shows_state else action
        before.tried[action] += 1
        self.uses[action] += 1
        self.since_news += 1
        self.taken.append((before, action))
        if screen is None or screen.ended:
            before.fatal.add(action)
            before.risky.update([action] if screen and screen.troubles else ())
            return
        if screen.state not in self._seen:
            self._seen.add(screen.state)
            self.news[action] += 1
            self.since_news = 0
        self.here = self._place(screen.state, screen) if self._shows_state else self._read(action, screen)
        if self.here is before:
            before.leads.pop(action, None)
        else:
            before.leads[action] = self.here
            self.here.visits += 1
            self.moves[action] += 1

    def avoid(self, step: int) -> None:
        """That step of this playthrough led into a trap."""
        for place, action in self.taken[step - 1 : step]:
            place.fatal.add(action)
            place.risky.add(action)

    def is_promising(self, place: Place, action: str) -> bool:
        return self._shows_state or action in self._ways or action in place.hinted

    def _place(self, name: str, screen: Screen) -> Place:
        if name not in self._places:
            self._places[name] = Place(risky=self._risks[without_numbers(screen.text if self._shows_state else name)])
        self._places[name].actions = screen.actions
        return self._places[name]

    def _read(self, action: str, screen: Screen) -> Place:
        (refused, name), here = read_reply(screen.state), self.here
        was_asked, self.is_asked = self.is_asked, screen.state.endswith("?")
        if refused and action in here.hinted:
            self._put_off.append((here, action))
        if (refused and not name) or (was_asked and name not in self._places and len(screen.state) < _SHORT_REPLY):
            return here
        if not refused and action not in self._ways:
            if name not in self._places:
                self._on_effect(action, name)
            elif self._places[name] is not here and not was_asked:
                self._ways.add(action)
        if refused or action in self._ways:
            here.open |= {} if refused else {action: None}
            # Many games describe a place at length only once, and name it after a refusal.
            expected = here if refused else here.leads.get(action)
            if expected and (refused or expected.visits == 1):
                self._places.setdefault(name, expected)
            here = self._place(name, screen)
            here.is_maze |= here is self.here and not refused and is_move(action)
        here.hinted |= mentioned(screen.state, tuple(screen.actions))
        return here

    def _on_effect(self, action: str, reply: str) -> None:
        """What was refused before may work now."""
        if (action, reply) not in self._effects:
            self._effects.add((action, reply))
            shut = [(self.here, each) for each in self._ways if each not in self.here.open]
            for place, each in self._put_off + shut * (action in self.here.hinted):
                place.tried[each] = 0
            self._put_off, self.since_news = [], 0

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
