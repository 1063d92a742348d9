"""The leads that scouts have given, and that wait for an outing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from runbox_desktop.sources.playtest.exploring.archive import Archive
from runbox_desktop.sources.playtest.exploring.places import Spot
from runbox_desktop.sources.playtest.exploring.scouting import Lead
from runbox_desktop.sources.playtest.exploring.traps import SMALL_PLACE_SQUARES

_MOST_WAITING = 40


@dataclass
class LeadList:
    waiting: list[Lead] = field(default_factory=list)
    followed_faults: list[Spot] = field(default_factory=list)
    """The targets of the leads to faults that have had their outing. One is enough for each small place."""

    def add(self, leads: Sequence[Lead]) -> None:
        self.waiting = [*self.waiting, *leads][-_MOST_WAITING:]

    def note_followed(self, lead: Lead) -> None:
        self.waiting = [each for each in self.waiting if each is not lead]
        if lead.is_a_fault:
            self.followed_faults.append(lead.target)

    def best(self, archive: Archive, how_far_behind: Callable[[Spot], tuple[float, ...]]) -> list[Lead]:
        """Of those that are still open: one that gets further than any way, one to a fault, and then by their news."""
        to_places = [each for each in self.waiting if not each.is_a_fault and not archive.safe_visits(each.target)]
        to_places.sort(key=lambda each: -each.news)
        furthest = min(to_places, key=lambda each: how_far_behind(each.target), default=None)
        reached = map(how_far_behind, filter(archive.safe_visits, archive.spots))
        if furthest and all(how_far_behind(furthest.target) < each for each in reached):
            to_places.sort(key=lambda each: each is not furthest)
        faults = [each for each in self.waiting if each.is_a_fault and not self._was_followed(each.target)]
        return [*to_places[:1], *faults[-1:], *to_places[1:]]

    def _was_followed(self, spot: Spot) -> bool:
        return any(spot.squares_from(each) <= SMALL_PLACE_SQUARES for each in self.followed_faults)
