"""Judges the claims of config/claims/<paper>.yaml, on the paper's numbers and on ours. docs/report.md has the keys."""

import functools
import math
import statistics
from dataclasses import dataclass, field

import yaml

from ..environments import ROOT
from ..sweep import published
from ..sweep.families import Json
from ..sweep.published import Row
from ..sweep.quantities import plural, three_digits
from .cells import SCALES, Cell, Records, is_measured_by_paper, is_mixed

CLAIMS = ROOT / "config" / "claims"
HOLDS, DOES_NOT_HOLD, NOT_MEASURED = "holds", "does not hold", "not measured"
_FEWEST_TO_FIT = 3


@dataclass(frozen=True)
class Claim:
    paper: str
    says: str
    section: str
    rows: Json
    exponent_in: str = ""
    over: Json = field(default_factory=dict)
    at_least: float = -math.inf
    at_most: float = math.inf
    note: str = ""
    if_ours_is_lower: str = ""
    if_ours_is_higher: str = ""

    @property
    def quantity(self) -> str:
        return f"exponent in {self.exponent_in}" if self.exponent_in else "ratio"

    @property
    def tolerance(self) -> str:
        if math.isinf(self.at_most):
            return f"at least {self.at_least:g}"
        return f"at most {self.at_most:g}" if math.isinf(self.at_least) else f"{self.at_least:g} to {self.at_most:g}"

    @property
    def items(self) -> list[str]:
        """Under which its numbers are shown."""
        nearest = published.paper(self.paper).mapping.get("text", {})
        places = (self.rows["item"], (self.rows | self.over)["item"])
        return list({nearest.get(place, place): None for place in places})


@dataclass(frozen=True)
class Finding:
    verdict: str
    detail: str
    value: float | None = None


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    published: Finding
    ours: Finding

    @property
    def remark(self) -> str:
        """Our own algorithm explains only a claim that fails on our numbers alone, and only in one direction."""
        if self.published.verdict != HOLDS or self.ours.value is None or self.ours.verdict == HOLDS:
            return ""
        return self.claim.if_ours_is_lower if self.ours.value < self.claim.at_least else self.claim.if_ours_is_higher


@functools.cache
def claims_of(paper: str) -> list[Claim]:
    path = CLAIMS / f"{paper}.yaml"
    return [Claim(paper, **each) for each in yaml.safe_load(path.read_text(encoding="utf-8"))] if path.exists() else []


@functools.cache
def _rows_of(paper_name: str, place: str) -> list[Row]:
    paper = published.paper(paper_name)
    return paper.rows(paper.items[place]) if place in paper.items else paper.rows_printed_in([place])


def _is_wanted(fact: str | None, wanted: object) -> bool:
    if fact is None:
        return False
    if isinstance(wanted, dict):
        return bool(float(fact) >= wanted["from"])
    return fact in map(str, wanted if isinstance(wanted, list) else [wanted])


def _selected(paper: str, wanted: Json) -> list[Row]:
    conditions = {key: value for key, value in wanted.items() if key != "item" and value is not None}
    return [
        row
        for row in _rows_of(paper, wanted["item"])
        if all(_is_wanted((row.parameters | vars(row)).get(key), value) for key, value in conditions.items())
    ]


def rows_of(claim: Claim) -> tuple[list[Row], list[Row]]:
    """Its rows, and those that divide them one by one."""
    rows = _selected(claim.paper, claim.rows)
    divisors = _selected(claim.paper, claim.rows | claim.over) if claim.over else []
    if not rows or (claim.over and len(rows) != len(divisors)):
        raise ValueError(f"{claim.paper}: {len(rows)} rows over {len(divisors)} for the claim {claim.says!r}")
    if claim.exponent_in and len({row.parameters[claim.exponent_in] for row in rows}) != len(rows):
        raise ValueError(f"{claim.paper}: the rows are not one curve for the claim {claim.says!r}")
    return rows, divisors


def _finding(claim: Claim, rows: list[Row], numbers: list[float]) -> Finding:
    """The numbers are in their rows' units: those of the claim's rows, and then those of any divisors."""
    values = [number * SCALES.get(row.unit, 1) for row, number in zip(rows, numbers, strict=True)]
    if min(values) <= 0:
        return Finding(NOT_MEASURED, "a value is zero")
    if claim.over:
        half = len(values) // 2
        values = [above / below for above, below in zip(values[:half], values[half:], strict=True)]
    if claim.exponent_in:
        xs = [float(row.parameters[claim.exponent_in]) for row in rows[: len(values)]]
        if len(xs) < _FEWEST_TO_FIT:
            return Finding(NOT_MEASURED, "too few points for a fit")
        value = statistics.linear_regression([*map(math.log, xs)], [*map(math.log, values)]).slope
        detail = f"{len(xs)} points, {claim.exponent_in} {min(xs):,.0f} to {max(xs):,.0f}"
    else:
        value = statistics.geometric_mean(values) if len(values) > 1 else values[0]
        span = f", from {three_digits(min(values))} to {three_digits(max(values))}" if len(values) > 1 else ""
        detail = plural(len(values), "ratio") + span
    return Finding(HOLDS if claim.at_least <= value <= claim.at_most else DOES_NOT_HOLD, detail, value)


def _on_published(claim: Claim, rows: list[Row]) -> Finding:
    known = [row for row in rows if row.value and row.relation == "="]
    if len(known) < len(rows):
        return Finding(NOT_MEASURED, f"the paper prints {len(known)} of the {len(rows)} values as numbers")
    return _finding(claim, rows, [float(row.value) for row in rows])


def _on_ours(claim: Claim, rows: list[Row], cells: list[Cell]) -> Finding:
    """Only on all of the claim's points, since a part of a curve may have another slope."""
    values = [cell.value for cell in cells if cell.value is not None]
    if len(values) < len(cells):
        reason = next(cell.missing for cell in cells if cell.value is None)
        return Finding(NOT_MEASURED, f"{len(cells) - len(values)} of {plural(len(cells), 'value')} missing ({reason})")
    timed = [row for row, cell in zip(rows, cells, strict=True) if cell.is_time and is_measured_by_paper(row)]
    if len({row.implementation for row in timed} - {""}) > 1:  # an unprinted row may name none
        return Finding(NOT_MEASURED, "it compares two programs or devices, and ours is one")
    if is_mixed(cells):
        return Finding(NOT_MEASURED, "its records come from several machines or builds")
    if len({_workers(cell) for row, cell in zip(rows, cells, strict=True) if not row.sources[0].is_exact}) > 1:
        return Finding(NOT_MEASURED, "its records were run with different threads, ranks or back ends")
    finding = _finding(claim, rows, values)
    bases = " and ".join(sorted({cell.basis for cell in cells}))
    return Finding(finding.verdict, f"{finding.detail}; {bases}", finding.value)


def _workers(cell: Cell) -> tuple[object, ...]:
    return tuple(cell.records[0]["params"][name] for name in ("threads", "ranks", "backend") if cell.is_time)


def judge(claim: Claim, records: Records) -> Judgement:
    dividends, divisors = rows_of(claim)
    rows = dividends + divisors
    return Judgement(claim, _on_published(claim, rows), _on_ours(claim, rows, [records.beside(row) for row in rows]))
