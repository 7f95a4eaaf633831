"""What schemes are ranked by: a time, a size, or a sum of either."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...model.errors import BadInput, error_context, resolve_name
from ...model.experiment import Experiment
from ...model.record import TOTALS, Record
from ..cells import Cell, cell_of, computed_from
from .candidates import Variant

#: The name of the sum of BUILT_ONCE.
ONCE = "once"
#: The harness's names for work that serves many calls, and is in no other time.
BUILT_ONCE = ("paramgen", "precompute", "logarithm_table", "key_tables", "policy_tables", "function_key_tables")
SIZES = ("master_public_key", "function_key", "ciphertext")
_UNITS = dict.fromkeys([*TOTALS, *TOTALS.values(), ONCE], "s")
_UNITS |= dict.fromkeys([*SIZES, "master_secret_key", "peak_memory"], "B")
_ALIASES = {
    **{"encryption": "encrypt", "decryption": "decrypt", "key_generation": "keygen", "tables": ONCE},
    **{"key": "function_key", "public_key": "master_public_key", "secret_key": "master_secret_key"},
    **{"mpk": "master_public_key", "msk": "master_secret_key", "memory": "peak_memory"},
}
_NOUNS = {"encrypt": "encryption", "decrypt": "decryption", "keygen": "key generation", ONCE: "one-off work"}


def summed(cells: list[Cell]) -> Cell:
    """Its interval is the sum of theirs, which errs on the wide side."""
    values = [cell.value for cell in cells if cell.value is not None]
    if len(cells) == 1 or len(values) < len(cells):
        return next((cell for cell in cells if cell.value is None), cells[0])
    spreads = [cell.spread for cell in cells if cell.spread]
    if len(spreads) < len(cells):
        return computed_from(cells, sum(values))
    return computed_from(cells, sum(values), (sum(low for low, _ in spreads), sum(high for _, high in spreads)))


@dataclass(frozen=True)
class Cost:
    terms: tuple[str, ...]
    unit: str

    @classmethod
    def of(cls, term: str) -> "Cost":
        return cls((term,), _UNITS[term])

    @property
    def is_time(self) -> bool:
        return self.unit == "s"

    @property
    def noun(self) -> str:
        return " plus ".join(_NOUNS.get(term, term.replace("_", " ")) for term in self.terms)

    @property
    def best(self) -> str:
        """As in "the fastest encryption"."""
        return f"{'fastest' if self.is_time else 'smallest'} {self.noun}"

    def __str__(self) -> str:
        return "+".join(self.terms)

    def lacks_totals(self, record: Record) -> bool:
        return any(term in TOTALS and TOTALS[term] not in record.metrics for term in self.terms)

    def metrics(self, record: Record, variant: Variant, by_totals: bool = True) -> list[str]:
        """Those of the record that it adds up. A step counts by its total, unless the record has none."""
        names: list[str] = []
        for term in self.terms:
            if term == ONCE:
                names += [name for name in BUILT_ONCE if name in record.metrics]
            elif record.has_older_times:
                names += variant.older_parts.get(term, (term,))
            else:
                names.append(TOTALS.get(term, term) if by_totals and not self.lacks_totals(record) else term)
        return names

    def cell(self, record: Record, variant: Variant, by_totals: bool = True, unit: str | None = None) -> Cell:
        """In `unit`, or else in seconds or bytes."""
        if names := self.metrics(record, variant, by_totals):
            return summed([cell_of(record, name, unit) for name in names])
        return Cell(unit or self.unit, 0, "computed", is_time=True, records=(record,))  # it builds nothing


COMMON_COSTS = tuple(map(Cost.of, ("encrypt", "decrypt", "keygen", "ciphertext", "function_key")))


def parse_cost(text: str, among: Iterable[Experiment]) -> Cost:
    """Any time or size of these experiments, or several with + between them."""
    own = {name: each.unit for experiment in among for name, each in experiment.metrics.items()}
    units = _UNITS | {name: unit for name, unit in own.items() if unit in ("s", "B")}
    terms = []
    with error_context("--by"):
        for word in text.split("+"):
            name = "_".join(word.replace("-", " ").split())
            name = name if name in units else name.lower().removesuffix("_size").removesuffix("_time")
            terms.append(resolve_name(name if name in units else _ALIASES.get(name, name), units, "time or size"))
        if len({units[term] for term in terms}) > 1:
            raise BadInput("a time and a size cannot be added")
    return Cost(tuple(terms), units[terms[0]])
