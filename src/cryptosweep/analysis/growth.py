"""A curve's growth exponent, and its values at sizes that were not run, as cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..model.quantities import plural
from .cells import Cell, computed_from
from .fit import MIN_SIZES, PowerLaw, power_law

TOO_FEW = "too few points for a fit"


@dataclass(frozen=True)
class Growth:
    points: list[tuple[float, Cell]]  #: those that went into the fit
    law: PowerLaw | None

    @classmethod
    def of(cls, points: Sequence[tuple[float, Cell]]) -> "Growth":
        """Logarithmic axes have no place for zero."""
        usable = [(x, cell.value, cell) for x, cell in points if x > 0 and cell.value and cell.value > 0]
        return cls([(x, cell) for x, _, cell in usable], power_law([(x, y) for x, y, _ in usable]))

    @property
    def label(self) -> str:
        """For a legend."""
        if not self.law:
            return TOO_FEW
        exponent, low, high = (round(each, 2) + 0.0 for each in (self.law.exponent, *self.law.interval))  # never -0.00
        return f"exponent {exponent:.2f} ({low:.2f} to {high:.2f})" + ", fits badly" * bool(self.law.doubt)

    def __str__(self) -> str:
        if not self.law:
            return f"{TOO_FEW}: it needs values above 0 at {MIN_SIZES} sizes, and has {len(dict(self.points))}"
        stated = self.label.removesuffix(", fits badly").replace("(", "(95% interval ")
        doubt = f"; a power law fits badly, since {self.law.doubt}" if self.law.doubt else ""
        return f"{stated} from {plural(self.law.count, 'point')}{doubt}"

    def _computed(self, law: PowerLaw, value: float, spread: tuple[float, float]) -> Cell:
        cell = computed_from([cell for _, cell in self.points], value, spread)
        doubts = [f"A power law fits badly: {law.doubt}."] if law.doubt else []
        return replace(cell, notes=(*cell.notes, *doubts))

    def exponent(self) -> Cell:
        if not self.law:
            return Cell("", missing=str(self))
        # Of a constant, the exponent would be the rounding error of the sums.
        exponent, low, high = (round(each, 12) + 0.0 for each in (self.law.exponent, *self.law.interval))
        return replace(self._computed(self.law, exponent, (low, high)), unit="", is_time=False)

    def at(self, size: float) -> Cell:
        if not self.law:
            return Cell("", missing=str(self))
        cell = self._computed(self.law, self.law.at(size), self.law.prediction_interval(size))
        return replace(cell, basis="extrapolated")
