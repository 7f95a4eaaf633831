"""The most that one point may take."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from . import quantities
from .errors import BadInput, error_context, resolve_name
from .values import split_assignment

type Limits = dict[str, float]


@dataclass(frozen=True)
class Budget:
    seconds: float = 600
    memory: float = 8 * 2**30
    disk: float = 20 * 2**30

    def changed(self, limits: Limits) -> "Budget":
        return replace(self, **limits) if limits else self

    def widened(self, other: "Budget") -> "Budget":
        return Budget(**{name: max(own, vars(other)[name]) for name, own in vars(self).items()})


def parse_limit(name: str, text: str) -> Limits:
    name = resolve_name(name, vars(Budget()), "budget")
    with error_context(name):
        return {name: quantities.seconds(text) if name == "seconds" else quantities.size(text)}


def parse_budget_flags(flags: Iterable[str]) -> Limits:
    limits: Limits = {}
    with error_context("--budget"):
        # A comma before a digit belongs to a number, which can then be refused for what it is.
        for word in (word for flag in flags for word in re.split(r",(?!\d)", flag)):
            limit = parse_limit(*split_assignment(word))
            if limit.keys() & limits.keys():
                raise BadInput(f"{next(iter(limit))} is given twice")
            limits |= limit
    return limits
