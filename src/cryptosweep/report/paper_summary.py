"""What a paper's page opens with: how much of the paper is here, its numbers over ours, and its claims."""

import re
import statistics
from dataclasses import dataclass

from ..analysis.cells import Cell, Records, is_measured_by_paper
from ..analysis.claims import Judgement, judge
from ..inputs import published
from ..inputs.claims import claims_of
from ..inputs.published import Row
from .sections import Chapter, Section

_SIZES = ("B", "KB", "MB", "GB")


@dataclass(frozen=True)
class ItemState:
    section: Section
    state: str  #: complete, partial or missing
    reasons: list[str]


@dataclass(frozen=True)
class Headline:
    """Published over ours, for one program of a paper."""

    implementation: str
    ratios: list[float]
    disturbed: int  #: how many of them
    section: str  #: the first that has any
    #: For times. Sizes do not depend on either.
    their_machine: str
    our_machine: str

    @property
    def median(self) -> float:
        return statistics.median(self.ratios)


@dataclass(frozen=True)
class PaperSummary:
    name: str
    short_title: str
    is_whole: bool
    states: list[ItemState]
    headlines: list[Headline]
    judgements: list[Judgement]

    def count(self, state: str) -> int:
        return sum(each.state == state for each in self.states)

    @property
    def gaps(self) -> dict[str, list[ItemState]]:
        """The items that are not complete, by reason."""
        found: dict[str, list[ItemState]] = {}
        for state in self.states:
            for reason in {"skipped: over the budget" if "over the budget" in each else each for each in state.reasons}:
                found.setdefault(reason, []).append(state)
        return dict(sorted(found.items()))


def coverage(section: Section) -> str:
    """Values that are only quoted from other work are not ours to give."""
    have = [cell.value is not None for cell in section.table.cells() if not cell.is_quoted]
    return "missing" if not any(have) else "complete" if all(have) else "partial"


def _reasons(section: Section) -> list[str]:
    lacking = [cell for cell in section.table.cells() if cell.value is None]
    return list({cell.missing: None for cell in [cell for cell in lacking if not cell.is_quoted] or lacking})


def _item_states(chapter: Chapter) -> list[ItemState]:
    stems = {item.stem for item in published.paper(chapter.name).items.values()}
    states = ((section, coverage(section)) for section in chapter.sections if section.name in stems)
    return [ItemState(section, state, [] if state == "complete" else _reasons(section)) for section, state in states]


def _is_like_for_like(row: Row, cell: Cell) -> bool:
    """A time or size that both sides measured, and that nobody doubts."""
    is_theirs_measured = is_measured_by_paper(row) and row.relation == "="
    is_ours_measured = cell.basis == "measured" and not cell.records[0].params.get("oversubscribe")
    is_sound = not row.note.startswith("suspect")
    return is_theirs_measured and is_ours_measured and is_sound and (cell.is_time or row.unit in _SIZES)


def _headlines(chapter: Chapter) -> list[Headline]:
    """For each program that the paper measured, with times kept apart by both sides' machines."""
    cells: dict[tuple[str, str, str], dict[tuple[str, str], Cell]] = {}
    first_sections: dict[tuple[str, str, str], str] = {}
    for section in chapter.sections:
        for row, cell in section.compared:
            item = published.paper(chapter.name).items.get(row.item)
            if item and cell.ratio and _is_like_for_like(row, cell):
                theirs = re.sub(r" \([^()]*\)$", "", item.machine) or "a machine that is not named"
                both = (theirs, cell.records[0].provenance.machine) if cell.is_time else ("", "")
                key = (row.implementation, *both)
                # A number that a paper prints twice counts once.
                cells.setdefault(key, {}).setdefault((cell.records[0].id, row.sources[0].metric), cell)
                first_sections.setdefault(key, section.name)
    found = []
    for key, own in cells.items():
        ratios = [cell.ratio for cell in own.values() if cell.ratio]
        disturbed = sum(cell.is_disturbed for cell in own.values())
        found.append(Headline(key[0], ratios, disturbed, first_sections[key], *key[1:]))
    return found


def summarize_paper(chapter: Chapter, records: Records) -> PaperSummary:
    """Of the items that the chapter shows, and of the claims that rest on those alone."""
    name, states = chapter.name, _item_states(chapter)
    shown = {state.section.name for state in states}
    judgements = [judge(name, claim, records) for claim in claims_of(name)] if states else []
    judgements = [each for each in judgements if all(f"{name}-{item}" in shown for item in each.items)]
    return PaperSummary(name, published.short_title(name), chapter.is_whole, states, _headlines(chapter), judgements)
