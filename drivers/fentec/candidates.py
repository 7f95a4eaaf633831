"""FENTEC's schemes as candidates. Each that can builds its tables first, so that all are timed alike."""

from collections.abc import Callable

from msgspec.structs import replace

from cryptosweep.analysis.choose import Question, Variant
from cryptosweep.model.experiment import Params, Value
from cryptosweep.model.security import Notion, Security

Variants = Callable[[Question], list[Variant]]

_CLASSICAL = Security(keys="public", collusion="unbounded", post_quantum=False, hides_function=False)
_LATTICE = replace(_CLASSICAL, post_quantum=True)
_ADAPTIVE, _SELECTIVE = replace(_CLASSICAL, notion="adaptive"), replace(_CLASSICAL, notion="selective")
_NOTIONS: tuple[Notion, ...] = ("selective", "adaptive")


def _only(label: Security, **values: Value) -> Variants:
    return lambda question: [Variant({**question.sizes, **values}, label=label)]


def _by_notion(label: Security, **values: Value) -> Variants:
    return lambda question: [
        Variant({**question.sizes, **values, "variant": notion}, notion, label=replace(label, notion=notion))
        for notion in _NOTIONS
    ]


def _pk_fhipe(question: Question) -> list[Variant]:
    """Only at full rank can it encrypt every vector."""
    params: Params = {**question.sizes, "tables": True}
    partial = "it encrypts only the vectors of a subspace"
    return [
        Variant(params | {"rank": question.sizes["length"]}, label=_SELECTIVE),
        Variant(params | {"rank": None}, "half rank", label=_SELECTIVE, objection=partial, is_optional=True),
    ]


def _sgp(question: Question) -> list[Variant]:
    params: Params = {**question.sizes, "tables": True}
    return [
        Variant(params | {"public_key": True}, "public-key", label=_ADAPTIVE),
        Variant(params | {"public_key": False}, "secret-key", label=replace(_ADAPTIVE, keys="secret")),
    ]


VARIANTS: dict[str, dict[str, Variants]] = {
    "inner-product": {
        "ipfe-ddh": _by_notion(_CLASSICAL, tables=True, group="standard"),
        "ipfe-ddh-ec": _by_notion(_CLASSICAL, tables=True),
        "ipfe-paillier": _only(_ADAPTIVE, tables=True, bound_bits=None),
        "ipfe-lwe": _by_notion(_LATTICE),
        "ipfe-ring-lwe": _only(replace(_LATTICE, notion="selective"), vectors=1),
        "fhipe": _only(replace(_ADAPTIVE, keys="secret", hides_function=True), tables=True),
        "pk-fhipe": _pk_fhipe,
    },
    "quadratic": {"sgp": _sgp, "quad": _only(_SELECTIVE, tables=True)},
    "ciphertext-policy": {
        "fame": _only(_ADAPTIVE, tables=True, max_uses=None),
        "fabeo-cp": _only(_ADAPTIVE, tables=True),
    },
    "key-policy": {"gpsw": _only(_SELECTIVE, tables=True), "fabeo-kp": _only(_ADAPTIVE, tables=True)},
}
