"""What a reader sees first: how much of the catalogue is here, the machines, and the headline ratios."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass

from ..analysis.cells import Cell, family_of, is_measured_by_paper
from ..inputs import published
from ..inputs.published import Row
from ..model.record import Record
from .sections import Chapter, Section

STATES = ("complete", "partial", "missing")
_SIZES = ("B", "KB", "MB", "GB")


@dataclass(frozen=True)
class ItemState:
    paper: str
    item: str
    state: str
    reasons: list[str]
    anchor: str = ""


@dataclass(frozen=True)
class Machine:
    hardware: str
    points: int
    builds: list[str]
    compilers: list[str]
    days: list[str]


@dataclass(frozen=True)
class Headline:
    paper: str
    implementation: str
    ratios: list[float]
    disturbed: int  #: how many of them
    anchor: str
    #: For times. Sizes do not depend on either.
    their_machine: str
    our_machine: str

    @property
    def median(self) -> float:
        return statistics.median(self.ratios)


def coverage(section: Section) -> str:
    """Values that are only quoted from other work are not ours to give."""
    have = [cell.value is not None for cell in section.table.cells() if not cell.is_quoted]
    return "missing" if not any(have) else "complete" if all(have) else "partial"


def _reasons(section: Section) -> list[str]:
    lacking = [cell for cell in section.table.cells() if cell.value is None]
    return list({cell.missing: None for cell in [cell for cell in lacking if not cell.is_quoted] or lacking})


def item_states(chapters: list[Chapter]) -> list[ItemState]:
    """Of every measured or computed item in the catalogue, whether or not its paper has a mapping."""
    sections = {section.name: section for chapter in chapters for section in chapter.sections}
    states = []
    for item in published.catalogue():
        if section := sections.get(item.stem):
            state = coverage(section)
            reasons = [] if state == "complete" else _reasons(section)
            states.append(ItemState(item.paper, item.item, state, reasons, section.name))
        else:
            states.append(ItemState(item.paper, item.item, "missing", ["this release does not implement the paper"]))
    return states


def gaps(states: list[ItemState]) -> dict[tuple[str, str], list[ItemState]]:
    """By paper and reason."""
    found: dict[tuple[str, str], list[ItemState]] = {}
    for state in states:
        for reason in {"skipped: over the budget" if "over the budget" in each else each for each in state.reasons}:
            found.setdefault((state.paper, reason), []).append(state)
    return dict(sorted(found.items()))


def _build(record: Record) -> str:
    return f"{family_of(record)} {record.provenance.build}"


def machines(good: list[Record]) -> list[Machine]:
    found = []
    for hardware, count in Counter(record.provenance.machine for record in good).most_common():
        own = [record for record in good if record.provenance.machine == hardware]
        days = sorted(record.provenance.started[:10] for record in own)
        compilers = sorted({str(record.provenance.compiler) for record in own})
        found.append(Machine(hardware, count, sorted(set(map(_build, own))), compilers, sorted({days[0], days[-1]})))
    return found


def _is_like_for_like(row: Row, cell: Cell) -> bool:
    """A time or size that both sides measured, and that nobody doubts."""
    is_theirs_measured = is_measured_by_paper(row) and row.relation == "="
    is_ours_measured = cell.basis == "measured" and not cell.records[0].params.get("oversubscribe")
    is_sound = not row.note.startswith("suspect")
    return is_theirs_measured and is_ours_measured and is_sound and (cell.is_time or row.unit in _SIZES)


def headlines(chapters: list[Chapter]) -> list[Headline]:
    """For each program that a paper measured, with times kept apart by both sides' machines."""
    cells: dict[tuple[str, str, str, str], dict[tuple[str, str], Cell]] = {}
    anchors: dict[tuple[str, str, str, str], str] = {}
    for chapter in chapters:
        for section in chapter.sections:
            for row, cell in section.compared:
                item = published.paper(chapter.name).items.get(row.item)
                if item and cell.ratio and _is_like_for_like(row, cell):
                    theirs = re.sub(r" \([^()]*\)$", "", item.machine) or "a machine that is not named"
                    both = (theirs, cell.records[0].provenance.machine) if cell.is_time else ("", "")
                    key = (chapter.name, row.implementation, *both)
                    # A number that a paper prints twice counts once.
                    cells.setdefault(key, {}).setdefault((cell.records[0].id, row.sources[0].metric), cell)
                    anchors.setdefault(key, section.name)
    found = []
    for key, own in cells.items():
        ratios = [cell.ratio for cell in own.values() if cell.ratio]
        disturbed = sum(cell.is_disturbed for cell in own.values())
        found.append(Headline(key[0], key[1], ratios, disturbed, anchors[key], *key[2:]))
    return found
