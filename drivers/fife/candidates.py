"""FIFE's schemes as candidates for inner products. They work modulo a prime, which must hold every signed result."""

import dataclasses
import functools
import itertools
from collections.abc import Callable

from msgspec.structs import replace

from cryptosweep.analysis.choose import Question, Variant
from cryptosweep.model.experiment import Params
from cryptosweep.model.security import Security

_MAX_MODULUS = 2**62
#: GVW needs a prime above its number of instances too. This one is, for any number that is worth measuring.
_MIN_GVW_MODULUS = 2**20
_MODULAR = "It works modulo a prime that is large enough for every result."
_CAVEATS = {"affine": f"{_MODULAR} A damaged ciphertext gives a wrong result, and no error.", "garbled": _MODULAR}
_CIPHERS = {
    "aes128": ("AES", Security(keys="secret", post_quantum=True)),
    "x25519": ("X25519", Security(keys="public", post_quantum=False)),
    "ml-kem": ("ML-KEM", Security(keys="public", post_quantum=True)),
}


def _is_prime(odd: int) -> bool:
    """Miller and Rabin's test, which with these bases is exact below 2^64."""
    twos = ((odd - 1) & (1 - odd)).bit_length() - 1
    for base in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37):
        powers = [pow(base, (odd - 1) >> shift, odd) for shift in range(1, twos + 1)]
        if base % odd and powers[-1] != 1 and odd - 1 not in powers:
            return False
    return True


@functools.cache
def _prime_above(number: int) -> int:
    return next(filter(_is_prime, itertools.count((number + 1) | 1, 2)))


def _variants(question: Question, keys: int, scheme: Params, is_gvw: bool = False) -> list[Variant]:
    length, needs = question.sizes["length"], question.needs
    spread = 2 * length * question.sizes["bound"] ** 2
    objection = ""
    if spread >= _MAX_MODULUS:
        objection = "its modulus of at most 2^62 cannot hold the result"
    elif needs.notion:
        objection = f"its proof is not {needs.notion}, but for keys that are issued before the ciphertext"

    def holds_the_result(params: Params) -> bool:
        return params["x"] is None and params["y"] is None and int(params["modulus"] or 0) > spread

    def variant(encoding: str, cipher: str) -> Variant:
        name, label = _CIPHERS[cipher]
        params: Params = {"circuit": "inner-product", "length": length, "encoding": encoding, "cipher": cipher}
        return Variant(
            params | scheme,
            f"{encoding}, {name}" + f", q={keys}" * ("q" in scheme),
            preferred={} if objection else {"modulus": _prime_above(max(spread, _MIN_GVW_MODULUS * is_gvw))},
            admits=holds_the_result,
            label=replace(label, collusion=keys, hides_function=False),
            caveat=_CAVEATS[encoding],
            objection=objection,
            is_optional=(label.keys == "public") != (needs.keys == "public"),  # AES is cheaper wherever it will do
        )

    return [variant(encoding, cipher) for cipher in _CIPHERS for encoding in _CAVEATS]


def _bounded(scheme: Params, is_gvw: bool = False) -> Callable[[Question], list[Variant]]:
    def variants(question: Question) -> list[Variant]:
        if (asked := question.needs.collusion) == "unbounded":
            objection = "it is secure only for a number of keys that is fixed beforehand, as with collusion=2"
            return [Variant({}, admits=lambda _: False, objection=objection)]
        keys = max(asked, 2)
        return [
            dataclasses.replace(each, is_optional=each.is_optional or asked == 1)  # for one key, ss is cheaper
            for each in _variants(question, keys, scheme | {"q": keys}, is_gvw)
        ]

    return variants


VARIANTS = {
    "inner-product": {
        "ss": lambda question: _variants(question, 1, {"singleton": False}),
        "stateful": _bounded({"singleton": False}),
        "gvw": _bounded({"D": 2, "simulation": False, "issued": None}, is_gvw=True),
        "gvw-balanced": _bounded({"D": 2, "simulation": False}, is_gvw=True),
    }
}
