"""An access policy, as a Python scheme gets it."""

from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Gate:
    """It holds if `needed` of its children do: all for an AND, and one for an OR. A leaf is an attribute's name."""

    needed: int
    children: tuple["Gate | str", ...]


def _holds(formula: Gate | str, attributes: Collection[str]) -> bool:
    if isinstance(formula, str):
        return formula in attributes
    return sum(_holds(child, attributes) for child in formula.children) >= formula.needed


@dataclass(frozen=True)
class Policy:
    text: str
    formula: Gate | str
    attributes: tuple[str, ...]  #: each once, as they first appear

    def admits(self, attributes: Collection[str]) -> bool:
        return _holds(self.formula, attributes)

    def __str__(self) -> str:
        return self.text
