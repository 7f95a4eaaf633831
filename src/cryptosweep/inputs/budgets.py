"""A budget's limits, as a flag or a sweep file gives them."""

import re
from collections.abc import Iterable

from ..model import quantities
from ..model.budget import Budget, Limits
from ..model.errors import BadInput, error_context, resolve_name
from .values import split_assignment


def parse_limit(name: str, text: str) -> Limits:
    name = resolve_name(name, Budget().as_limits(), "budget")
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
