"""One catalog of all that a project has, made the same way for every front end."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from runbox_desktop.core.problems import Problem
from runbox_desktop.core.runs.catalog import Catalog
from runbox_desktop.core.verdicts.standing import Owners
from runbox_desktop.sources.runs.kept import Kept
from runbox_desktop.sources.table import SOURCES


def live_output(found: Mapping[str, Catalog]) -> Catalog:
    """The items that `list` covers. `found` is what each source has, by its name."""
    outputs = (catalog for name, catalog in found.items() if SOURCES[name].load().is_output)
    return reduce(Catalog.joined, outputs, Catalog())


class Contents(NamedTuple):
    output: Catalog
    """The runs or the entries, and the kept runs that are no longer among them."""
    catalog: Catalog
    """Those, and the items of every other source."""
    owners: Owners

    @classmethod
    def of(cls, found: Mapping[str, Catalog], kept: Kept, *problems: Problem | None) -> "Contents":
        output, owners = kept.among(live_output(found))
        if any(problems):
            output = output.changed({each.key: each for each in problems if each})
        others = (catalog for name, catalog in found.items() if not SOURCES[name].load().is_output)
        return cls(output, reduce(Catalog.joined, others, output), owners)
