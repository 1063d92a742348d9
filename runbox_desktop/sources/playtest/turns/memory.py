"""What a persona has learned of a game: a map of the places that it has been to, and of where each action led.

Terms, which `choosing` uses too:

- A *place* is where the persona believes it is. A game that *shows its state* (a web page, an adapter) has one place
  for each sight, which is a state without its animations. A text game only replies, so its places are guessed, and
  named by the first line of a reply.
- A *question* is a reply that offers its own answers: yes and no, or the numbers of a menu. It is kept as a place that
  is not on the map.
- *News* is a sight that the persona has never seen, or an effect that is new in this playthrough.
- A *way* is an action of a text game that is taken to lead to another place, such as "north".
- An *effect* is the reply to any other action that was not refused, such as "Taken."
- An action is *hinted* in a place if the text there mentions its last word.
- An action is *fatal* in a place if it ended the game there, led into a dead end, or was not there to be taken.
- An action is *risky* if it led to a fault in any place that reads the same apart from its numbers.

Invariants:

- The memory depends only on the calls of `begin`, `learn` and `avoid`, so stored steps rebuild it on resuming.
- `taken[n - 1]` is step n of this playthrough, with the place in which it was taken.
- `leads` never points at its own place, and holds where an action led the last time.
- What is fatal or risky stays so. Only `tried` is ever set back, so that an action is tried again.
- A wrong guess costs steps, and nothing else: no finding rests on the map.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from runbox_desktop.sources.playtest.drivers.questions import answers_to
from runbox_desktop.sources.playtest.screen import HURRIED, Screen, without_numbers
from runbox_desktop.sources.playtest.turns.replies import is_move, mentioned, read_reply

_MOST_PLACES_SEARCHED = 300
_SHORT_REPLY = 20


@dataclass(eq=False)
class Place:
    actions: Sequence[str] = ()
    risky: set[str] = field(default_factory=set)
    """Places that read alike share this set."""
    fatal: set[str] = field(default_factory=set)
    hinted: set[str] = field(default_factory=set)
    tried: Counter[str] = field(default_factory=Counter)
    leads: dict[str, "Place"] = field(default_factory=dict)
    """Only the actions that led elsewhere."""
    open_ways: list[str] = field(default_factory=list)
    """The ways that have worked here, in the order in which they first did."""
    visits: int = 0
    is_maze: bool = False
    """A move from here has led to a place with the same name."""

    @property
    def safe(self) -> list[str]:
        """The actions that are not fatal."""
        return [each for each in self.actions if each not in self.fatal]


class Memory:
    def __init__(self, *, shows_state: bool) -> None:
        self.here = Place()
        self.taken: list[tuple[Place, str]] = []
        self.steps_since_news = 0
        self.times_taken = Counter[str]()
        self.times_news = Counter[str]()
        """How often each action has shown a new state."""
        self.times_moved = Counter[str]()
        """How often each action has led to another place."""
        self.question: Place | None = None
        """The last reply, if it offered answers."""
        self._was_asked = False
        """The last reply ended in a question mark."""
        self._questions: dict[str, Place] = {}
        self._shows_state = shows_state
        self._places: dict[str, Place] = {}
        self._seen_states: set[str] = set()
        self._risks: dict[str, set[str]] = defaultdict(set)
        self._ways: set[str] = set()
        self._effects: set[tuple[str, str]] = set()
        """Those of this playthrough, each as its action and its reply."""
        self._refused_hints: list[tuple[Place, str]] = []
        """Hinted actions that were refused since the last effect."""

    def begin(self, screen: Screen) -> None:
        """A playthrough starts on this screen. The map of the earlier ones is kept."""
        self.taken = []
        self.steps_since_news = 0
        self._was_asked = False
        # What was picked up is lost, so it is worth picking up again.
        for action, _ in self._effects:
            for place in self._places.values():
                place.tried.pop(action, None)
        self._effects = set()
        self._seen_states.add(screen.sight)
        if self._shows_state:
            self.here = self._place_named(screen.sight, screen)
            return
        self._note_question(screen.state)
        moves = set(filter(is_move, screen.actions))
        # In a game without the usual words for moving, any action may be a way.
        self._ways |= moves if len(moves) > 1 else set(screen.actions)
        last_paragraph = screen.text.rpartition("\n\n")[2]
        self.here = self._place_named(last_paragraph.partition("\n")[0], screen)
        self.here.hinted |= mentioned(screen.text, tuple(screen.actions))

    def learn(self, action: str, screen: Screen | None) -> None:
        """Takes in one step. With no screen, the action was not there to be taken."""
        if self._shows_state:
            action = action.removeprefix(HURRIED)
        before = self.here
        before.tried[action] += 1
        self.times_taken[action] += 1
        self.steps_since_news += 1
        # The blame for an answer goes to its question, as another question here may take the same answer well.
        blamed = before
        if self.question and action in self.question.actions:
            self.question.tried[action] += 1
            if action not in before.actions:
                blamed = self.question
        self.taken.append((blamed, action))
        if screen is None or screen.ended:
            blamed.fatal.add(action)
            if screen and screen.troubles:
                blamed.risky.add(action)
            return
        if screen.sight not in self._seen_states:
            self._seen_states.add(screen.sight)
            self.times_news[action] += 1
            self.steps_since_news = 0
        if self._shows_state:
            self.here = self._place_named(screen.sight, screen)
        else:
            self.here = self._guess_place(action, screen)
            self._note_question(screen.state)
        if self.here is before:
            before.leads.pop(action, None)
        else:
            before.leads[action] = self.here
            self.here.visits += 1
            self.times_moved[action] += 1

    def avoid(self, step: int) -> None:
        """That step of this playthrough led into a dead end."""
        if 0 < step <= len(self.taken):
            place, action = self.taken[step - 1]
            place.fatal.add(action)
            place.risky.add(action)

    def is_promising(self, place: Place, action: str) -> bool:
        """Whether the action is likely to do something there. In a text game, most do nothing in most places."""
        return self._shows_state or action in self._ways or action in place.hinted

    def nearby(self) -> Iterator[tuple[Place, str | None]]:
        """The places that it can reach without a fatal action, the nearest first.

        Each comes with the first action on the path to it, which is None for the place where it is.
        """
        queue = deque[tuple[Place, str | None]]([(self.here, None)])
        found = {self.here}
        while queue and len(found) < _MOST_PLACES_SEARCHED:
            place, first_action = queue.popleft()
            yield place, first_action
            for action, other in place.leads.items():
                if other not in found and action not in place.fatal:
                    found.add(other)
                    queue.append((other, action if first_action is None else first_action))

    def _note_question(self, reply: str) -> None:
        answers = answers_to(reply)
        self.question = self._questions.setdefault(without_numbers(reply), Place()) if answers else None
        if self.question:
            self.question.actions = answers

    def _place_named(self, name: str, screen: Screen) -> Place:
        """It is put on the map if it is new."""
        if name not in self._places:
            looks = without_numbers(screen.text if self._shows_state else name)
            self._places[name] = Place(risky=self._risks[looks])
        self._places[name].actions = screen.actions
        return self._places[name]

    def _guess_place(self, action: str, screen: Screen) -> Place:
        """Where a text game's reply leaves the player. This also learns the ways, the effects and the hints."""
        refused, name = read_reply(screen.state)
        here = self.here
        was_asked = self._was_asked
        self._was_asked = screen.state.endswith("?")
        if refused and action in here.hinted:
            self._refused_hints.append((here, action))
        is_bare_refusal = refused and not name
        is_acknowledgement = was_asked and name not in self._places and len(screen.state) < _SHORT_REPLY
        if is_bare_refusal or is_acknowledgement:
            return here
        if not refused and action not in self._ways:
            if name not in self._places:
                self._learn_effect(action, name)
            elif self._places[name] is not here and not was_asked:
                # It led to a known place, as a magic word does.
                self._ways.add(action)
        if refused:
            # What follows a refusal is another name for the place where the player still is.
            self._places.setdefault(name, here)
            here = self._place_named(name, screen)
        elif action in self._ways:
            here = self._follow_way(action, name, screen)
        here.hinted |= mentioned(screen.state, tuple(screen.actions))
        return here

    def _follow_way(self, action: str, name: str, screen: Screen) -> Place:
        if action not in self.here.open_ways:
            self.here.open_ways.append(action)
        # Many games describe a place at length only once, so it has another name on the second visit.
        expected = self.here.leads.get(action)
        if expected and expected.visits == 1:
            self._places.setdefault(name, expected)
        place = self._place_named(name, screen)
        if place is self.here and is_move(action):
            place.is_maze = True
        return place

    def _learn_effect(self, action: str, reply: str) -> None:
        """After a new effect, what was refused before may work, so it counts as untried."""
        if (action, reply) in self._effects:
            return
        self._effects.add((action, reply))
        self.steps_since_news = 0
        for place, hint in self._refused_hints:
            place.tried[hint] = 0
        self._refused_hints = []
        if action in self.here.hinted:
            # It may have opened a door here.
            for way in self._ways.difference(self.here.open_ways):
                self.here.tried[way] = 0
