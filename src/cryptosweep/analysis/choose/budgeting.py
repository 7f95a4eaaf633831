"""Shares one budget of seconds among a question's candidates.

The shares follow from the drivers' estimates alone, and not from what a store holds. So the same question admits the
same candidates each time, and asking it again measures nothing.
"""

import math
from typing import NamedTuple

DEFAULT_SECONDS = 300
#: Starting a driver, and waiting for a quiet core.
_START_SECONDS = 0.5
#: A machine may be this many times slower than an estimate has it.
_MARGIN = 2
#: Of the budget: what a candidate without an estimate is taken to need, and all such together.
_UNKNOWN_EACH, _UNKNOWN_TOGETHER = 1 / 8, 1 / 4


class Share(NamedTuple):
    seconds: float  #: the most that it may take; 0 if there is no room for it
    needed_budget: int  #: the least that would have room


def shares(estimates: list[float], budget: float) -> list[Share]:
    """The cheapest are admitted first, and their shares add up to the budget. An estimate of 0 is none."""
    unknown = estimates.count(0)
    guess = min(_UNKNOWN_EACH, _UNKNOWN_TOGETHER / unknown) if unknown else 0
    weights = [each + _START_SECONDS if each else guess * budget for each in estimates]
    needed, so_far = [0] * len(estimates), 0.0
    for index in sorted(range(len(estimates)), key=estimates.__getitem__):
        so_far += weights[index] if estimates[index] else 0
        needed[index] = math.ceil(so_far / (1 / _MARGIN - unknown * guess))
    admitted = [weight for weight, least in zip(weights, needed, strict=True) if least <= budget]
    total = sum(admitted)

    def seconds(weight: float) -> float:
        """Half of the rest goes by size, and half to all alike, since a short point suffers most from noise."""
        return weight + (budget - total) * (weight / total + 1 / len(admitted)) / 2

    return [Share(seconds(each) if least <= budget else 0, least) for each, least in zip(weights, needed, strict=True)]
