"""Reads config/claims/<paper>.yaml, and selects each claim's published rows. docs/report.md has the keys."""

import functools
import math
from pathlib import Path

from msgspec import Struct, field

from ..locations import ROOT
from ..model.errors import BadInput
from ..model.experiment import format_value
from ..model.quantities import number, plural
from ..schemas import read_yaml, require_name, yaml_context
from . import published
from .mappings import Scalar
from .published import Row

CLAIMS = ROOT / "config" / "claims"


class From(Struct, frozen=True, forbid_unknown_fields=True):
    minimum: float = field(name="from")


Condition = Scalar | list[Scalar] | From | None


class Claim(Struct, frozen=True, forbid_unknown_fields=True):
    says: str
    section: str
    rows: dict[str, Condition]
    quantity: str = ""
    exponent_in: str = ""
    over: dict[str, Condition] = field(default_factory=dict)
    at_least: float = -math.inf
    at_most: float = math.inf
    note: str = ""
    if_published_is_lower: str = ""
    if_published_is_higher: str = ""
    if_ours_is_lower: str = ""
    if_ours_is_higher: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.rows.get("item"), str):
            raise ValueError("`rows` needs one `item`")
        if self.at_least > self.at_most or (math.isinf(self.at_least) and math.isinf(self.at_most)):
            raise ValueError("a claim needs `at_least`, `at_most`, or both in that order of size")

    @property
    def places(self) -> list[str]:
        """The tables and passages that hold its numbers."""
        return [str(self.rows["item"]), str((self.rows | self.over)["item"])]

    @property
    def tolerance(self) -> str:
        if math.isinf(self.at_most):
            return f"at least {self.at_least:g}"
        return f"at most {self.at_most:g}" if math.isinf(self.at_least) else f"{self.at_least:g} to {self.at_most:g}"


def claims_file(paper: str) -> Path:
    folder = published.folder_of(paper)
    return (CLAIMS if folder == published.PUBLISHED else folder.with_name("claims")) / f"{paper}.yaml"


def claims_of(paper: str) -> list[Claim]:
    path = claims_file(paper)
    claims = read_yaml(path, list[Claim]) if path.exists() else []
    for index, claim in enumerate(claims):
        with yaml_context(path, index):
            rows_of(paper, claim)
    return claims


def rows_of(paper: str, claim: Claim) -> tuple[list[Row], list[Row]]:
    """The claim's rows, and those that divide them one by one."""
    rows = _select(paper, claim.rows)
    divisors = _select(paper, claim.rows | claim.over) if claim.over else []
    if claim.over and len(rows) != len(divisors):
        raise BadInput(f"`rows` selects {plural(len(rows), 'row')}, but `over` selects {len(divisors)}")
    if claim.exponent_in:
        for row in rows:
            require_name(claim.exponent_in, row.parameters, "parameter")
        if len({number(row.parameters[claim.exponent_in]) for row in rows}) != len(rows):
            raise BadInput(f"the rows are not one curve in {claim.exponent_in}")
    return rows, divisors


@functools.cache
def _rows_at(paper: published.Paper, place: str) -> list[Row]:
    require_name(place, [*paper.items, *paper.printed], "item")
    return paper.rows(paper.items[place]) if place in paper.items else paper.rows_printed_in([place])


def facts_of(row: Row) -> dict[str, str]:
    return row.parameters | {key: getattr(row, key) for key in ("scheme", "implementation", "metric", "unit")}


def _meets(fact: str, condition: Scalar | list[Scalar] | From) -> bool:
    if isinstance(condition, From):
        return float(number(fact)) >= condition.minimum
    return fact in map(format_value, condition if isinstance(condition, list) else [condition])


def _select(paper: str, conditions: dict[str, Condition]) -> list[Row]:
    place = str(conditions["item"])
    rows = everything = _rows_at(published.paper(paper), place)
    for key, condition in conditions.items():
        if key == "item" or condition is None:
            continue
        require_name(key, sorted({name for row in everything for name in facts_of(row)}), "column or parameter")
        candidates = [row for row in rows if key in facts_of(row)]
        rows = [row for row in candidates if _meets(facts_of(row)[key], condition)]
        if not rows:
            known = ", ".join(dict.fromkeys(facts_of(row)[key] for row in candidates)) or "no value"
            raise BadInput(f"the claim selects no row of {place}; for {key}, choose from {known}")
    return rows
