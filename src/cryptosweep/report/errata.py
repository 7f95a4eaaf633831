"""The entries of config/published/errata.md, by the items that they touch."""

import fnmatch
import functools
import re
from dataclasses import dataclass

from ..files import read_text
from ..inputs.published import PUBLISHED, Item, Paper

ERRATA = PUBLISHED / "errata.md"


@dataclass(frozen=True)
class Erratum:
    paper: str
    patterns: list[str]
    text: str


@functools.cache
def errata() -> list[Erratum]:
    entries = re.findall(r"^- `(\w+): ([^`]+)` (.+)$", read_text(ERRATA), re.M)
    return [Erratum(paper, places.split(), re.sub(r"\*\*|`", "", text)) for paper, places, text in entries]


def errata_of(paper: Paper, item: Item) -> list[str]:
    """Also those of the table that a figure plots, and of the passages that are shown under the item."""
    places = [item.item, *item.places, *paper.passages(item)]
    return [
        erratum.text
        for erratum in errata()
        if erratum.paper == paper.name and any(fnmatch.filter(places, pattern) for pattern in erratum.patterns)
    ]
