"""Covercrypt as a candidate. It has a secret for each combination of attributes, so an AND of n takes 3^n."""

from cryptosweep.analysis.choose import Question, Variant
from cryptosweep.model.security import Security

#: The driver refuses more than a million secrets.
_MAX_ATTRIBUTES = 12


def _covercrypt(question: Question) -> list[Variant]:
    count = question.sizes["attributes"]
    return [
        Variant(
            {"attributes": count, "mode": mode},
            mode,
            label=Security(keys="public", collusion="unbounded", post_quantum=mode == "hybrid", hides_function=False),
            caveat="Its licence, the Business Source License, limits use in production.",
            objection=f"an AND of {count} attributes would take 3^{count} secrets" if count > _MAX_ATTRIBUTES else "",
        )
        for mode in ("classic", "hybrid")
    ]


VARIANTS = {"ciphertext-policy": {"covercrypt": _covercrypt}}
