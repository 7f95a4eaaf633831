"""Judges a paper's claims, on its own numbers and on ours."""

import math
import statistics
from dataclasses import dataclass, replace

from ..inputs import published
from ..inputs.claims import Claim, Condition, facts_of, rows_of
from ..inputs.published import Row
from ..model.quantities import plural, three_digits
from .cells import SCALES, Cell, Records, is_measured_by_paper, is_mixed

HOLDS, DOES_NOT_HOLD, NOT_MEASURED = "holds", "does not hold", "not measured"
_MIN_POINTS_TO_FIT = 3


@dataclass(frozen=True)
class Finding:
    verdict: str
    detail: str
    value: float | None = None
    is_disturbed: bool = False

    @property
    def fails(self) -> bool:
        return self.verdict == DOES_NOT_HOLD


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    quantity: str  #: what its number is
    items: list[str]  #: under which its numbers are shown
    published: Finding
    ours: Finding

    @property
    def fails(self) -> bool:
        return self.published.fails or self.ours.fails

    @property
    def reason(self) -> str:
        """Why it fails, or empty. A cause explains a miss on one side of the tolerance only.

        Where ours misses as the paper's own number does, the cause is not in our algorithm.
        """
        claim, theirs, ours = self.claim, self._miss(self.published), self._miss(self.ours)
        reasons = []
        if theirs:
            known = claim.if_published_is_lower if theirs == "lower" else claim.if_published_is_higher
            reasons.append(known or "We know no cause for the paper's number.")
        if ours and ours != theirs:
            known = claim.if_ours_is_lower if ours == "lower" else claim.if_ours_is_higher
            reasons.append(known or "We know no cause for our number.")
        return " ".join(reasons)

    def _miss(self, finding: Finding) -> str:
        if finding.value is None or not finding.fails:
            return ""
        return "lower" if finding.value < self.claim.at_least else "higher"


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
        if len(xs) < _MIN_POINTS_TO_FIT:
            return Finding(NOT_MEASURED, "too few points for a fit")
        value = statistics.linear_regression([*map(math.log, xs)], [*map(math.log, values)]).slope
        detail = f"{len(xs)} points, {claim.exponent_in} {min(xs):,.0f} to {max(xs):,.0f}"
    else:
        value = statistics.geometric_mean(values) if len(values) > 1 else values[0]
        span = f"{three_digits(min(values))} to {three_digits(max(values))}"
        detail = f"the geometric mean of {len(values)} values, from {span}" if len(values) > 1 else "one value"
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
    programs = {(row.scheme, row.implementation) for row in timed if row.implementation}  # an unprinted row has none
    if len(programs) > len({scheme for scheme, _ in programs}):
        return Finding(NOT_MEASURED, "it compares two programs or devices, and ours is one")
    if is_mixed(cells):
        return Finding(NOT_MEASURED, "its records come from several machines or builds")
    if len({_workers(cell) for row, cell in zip(rows, cells, strict=True) if not row.sources[0].is_exact}) > 1:
        return Finding(NOT_MEASURED, "its records were run with different threads, ranks or back ends")
    finding = _finding(claim, rows, values)
    bases = " and ".join(sorted({cell.basis for cell in cells}))
    details = [finding.detail, bases, *dict.fromkeys(each for cell in cells for each in cell.includes)]
    if disturbed := sum(cell.is_disturbed for cell in cells):
        details.append(f"{disturbed} of {plural(len(cells), 'value')} disturbed")
    return replace(finding, detail="; ".join(details), is_disturbed=bool(disturbed))


def _workers(cell: Cell) -> tuple[object, ...]:
    return tuple(cell.records[0].params[name] for name in ("threads", "ranks", "backend") if cell.is_time)


def _quantity(claim: Claim, dividends: list[Row], divisors: list[Row]) -> str:
    """For a claim that does not say it: the metrics, and what tells a divisor from its dividend."""

    def side(rows: list[Row], conditions: dict[str, Condition]) -> str:
        metrics = " and ".join(dict.fromkeys(row.metric for row in rows))
        told = [key for key in claim.over if key != "metric" and conditions.get(key) is not None]
        facts = {key: dict.fromkeys((facts_of(row) | {"item": row.item})[key] for row in rows) for key in told}
        return " ".join([metrics, *(f"({key} {', '.join(values)})" for key, values in facts.items())])

    sides = [side(dividends, claim.rows), *([side(divisors, claim.over)] if divisors else [])]
    return f"the exponent of {' ÷ '.join(sides)} in {claim.exponent_in}" if claim.exponent_in else " ÷ ".join(sides)


def judge(paper: str, claim: Claim, records: Records) -> Judgement:
    dividends, divisors = rows_of(paper, claim)
    rows = dividends + divisors
    nearest = published.paper(paper).mapping.text
    items = list(dict.fromkeys(nearest.get(place, place) for place in claim.places))
    cells = [records.beside(row) for row in rows]
    quantity = claim.quantity or _quantity(claim, dividends, divisors)
    return Judgement(claim, quantity, items, _on_published(claim, rows), _on_ours(claim, rows, cells))
