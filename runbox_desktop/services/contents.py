"""One catalog of all that a project has, made the same way for every front end."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from runbox_desktop.core.catalog import Catalog
from runbox_desktop.core.findings import Problem
from runbox_desktop.core.standing import Owners
from runbox_desktop.sources.recordings.kept import Kept
from runbox_desktop.sources.table import SOURCES


def live_output(found: Mapping[str, Catalog]) -> Catalog:
    """`found` is what each source has, by its name."""
    return reduce(Catalog.joined, (catalog for name, catalog in found.items() if SOURCES[name].is_output), Catalog())


class Contents(NamedTuple):
    output: Catalog
    """The runs or the entries, and the kept runs that are no longer among them."""
    catalog: Catalog
    """Those, and the items of every other source."""
    owners: Owners

    @classmethod
    def of(cls, found: Mapping[str, Catalog], kept: Kept, *problems: Problem | None) -> "Contents":
        output, owners = kept.among(live_output(found))
        output = output.changed({each.key: each for each in problems if each}) if any(problems) else output
        others = (catalog for name, catalog in found.items() if not SOURCES[name].is_output)
        return cls(output, reduce(Catalog.joined, others, output), owners)
