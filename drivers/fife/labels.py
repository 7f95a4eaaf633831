"""Labels for FIFE records without typed fields, as drivers/fife/experiments/label.cpp gives them.

Those records have neither `rekey` nor `issued`: one AES key served all rows, and the sets were chosen for q keys.
"""

from collections.abc import Callable
from math import log2
from typing import NamedTuple

from cryptosweep.model.record import Record
from cryptosweep.model.security import Security

_ROW_BYTES = 16
#: The lowest of the offset's 128 bits is the colour bit, and is known.
_OFFSET_BITS = 127


class _Cipher(NamedTuple):
    bits: int
    assumption: str
    post_quantum: bool
    cost_model: str


_AES_SEARCH = "a search for any of the AES keys, which all encrypt one nonce"
_RSA_STRENGTH = "NIST's strength for this RSA modulus"
_CIPHERS = {
    "aes128": _Cipher(128, "AES", True, _AES_SEARCH),
    "aes256": _Cipher(256, "AES", True, _AES_SEARCH),
    "rsa1024": _Cipher(80, "RSA", False, _RSA_STRENGTH),
    "rsa2048": _Cipher(112, "RSA", False, _RSA_STRENGTH),
    "rsa3072": _Cipher(128, "RSA", False, _RSA_STRENGTH),
    "rsa4096": _Cipher(152, "RSA", False, _RSA_STRENGTH),
    "x25519": _Cipher(126, "CDH", False, "Pollard's rho on Curve25519"),
    "ml-kem": _Cipher(192, "Module-LWE", True, "NIST's category for ML-KEM-768"),
}


def _scheme(record: Record) -> Security:
    params = record.params
    values = {name: metric.value for name, metric in record.metrics.items()}
    cipher = _CIPHERS[str(params["cipher"])]
    is_public = cipher.assumption != "AES"
    q = int(params.get("q") or 1)

    assumption = cipher.assumption
    targets = 1 if is_public else max(1, values["master_secret_key_count"])
    limits = [(128.0, "a search for one 128-bit secret"), (cipher.bits - log2(targets), cipher.cost_model)]
    if params["encoding"] != "affine":
        assumption = f"{assumption}, ideal cipher" if is_public else "ideal cipher"
        rows = round(values["garbled_circuit_fraction"] * values["ciphertext"] / _ROW_BYTES)
        cause = "a search for the garbler's offset against all rows, which share one AES key"
        limits.append((_OFFSET_BITS - log2(rows), cause))
    limits += [
        (values[name], f"the chance that the sets of some coalition among {q} issued keys fail")
        for name in ("intersection_bits", "cover_bits")
        if name in values
    ]
    bits, cause = min(limits, key=lambda limit: limit[0])
    lacks_masks = record.experiment == "gvw" and "cover_bits" not in values
    return Security(
        bits=bits,
        keys="public" if is_public else "secret",
        collusion=q,
        assumption=assumption,
        post_quantum=cipher.post_quantum,
        hides_function=False,
        standing="sound",
        note=f"limited by {cause}; for keys issued before the ciphertext" + "; no masks" * lacks_masks,
    )


def _sets(record: Record) -> Security:
    q = int(record.params["q"] or 1)
    bits = record.metrics["security_bits"].value
    return Security(bits=bits, collusion=q, note=f"of these sets alone, among {q} issued keys")


LABELS: dict[str, Callable[[Record], Security]] = {
    "ss": _scheme,
    "stateful": _scheme,
    "gvw": _scheme,
    "gvw-instance": _scheme,
    "gvw-intersection": _sets,
    "gvw-cover": _sets,
}
