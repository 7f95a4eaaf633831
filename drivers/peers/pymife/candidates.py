"""PyMIFE as a candidate: on the curve, and modulo a prime only for the adaptive scheme, which has no other group."""

import math

from cryptosweep.analysis.choose import Question, Variant
from cryptosweep.model.security import Notion, Security

#: For a whole point: the powers for each entry of a vector, and each step of the search for the result.
_SECONDS = {"selective": (0.03, 2e-4), "adaptive": (0.3, 2e-4)}


def _variant(question: Question, notion: Notion, arithmetic: str, is_optional: bool) -> Variant:
    length, bound = question.sizes["length"], question.sizes["bound"]
    per_entry, per_step = _SECONDS[notion]
    return Variant(
        {**question.sizes, "variant": notion, "arithmetic": arithmetic},
        notion,
        label=Security(keys="public", collusion="unbounded", notion=notion, post_quantum=False, hides_function=False),
        is_optional=is_optional,
        seconds=1 + per_entry * length + per_step * bound * math.sqrt(2 * length),
    )


def _ddh(question: Question) -> list[Variant]:
    return [
        _variant(question, "selective", "p-256", is_optional=False),
        _variant(question, "adaptive", "modp-3072", is_optional=question.needs.notion != "adaptive"),
    ]


VARIANTS = {"inner-product": {"pymife-ddh": _ddh}}
