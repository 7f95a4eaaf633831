"""As drivers/bfe/experiments/labels.cpp.

The stored bits already allow for the curve and for Cheon's attack. They lack the limits of the secret and of X25519.
"""

from collections.abc import Callable

from ..sweep.families import Json

_SECRET_BITS = 128
_X25519_BITS = 125.8
_SOUND: Json = {"keys": "public", "post_quantum": False, "standing": "sound"}
_TLS_ASSUMPTION = "ECDH, ECDSA"


def _curve(record: Json) -> Json:
    note = "the curve alone, against the tower number field sieve and Pollard's rho"
    return {"bits": record["security"]["bits"], "post_quantum": False, "note": note}


def _encapsulation(record: Json, notion: str, assumption: str) -> Json:
    return _SOUND | {
        "bits": min(record["security"]["bits"], _SECRET_BITS),
        "notion": notion,
        "assumption": assumption,
        "note": record["security"]["note"],
    }


def _basic(record: Json) -> Json:
    return _encapsulation(record, "adaptive", "GDDHE" if record["params"]["construction"] == "broadcast" else "BDH")


def _timed(record: Json) -> Json:
    return _encapsulation(record, "selective", "wBDHI")


def _tls(record: Json) -> Json:
    return _SOUND | {"bits": _X25519_BITS, "assumption": _TLS_ASSUMPTION, "note": record["security"]["note"]}


def _early_data(record: Json) -> Json:
    label = _basic(record)
    return label | {"bits": min(label["bits"], _X25519_BITS), "assumption": f"{label['assumption']}, {_TLS_ASSUMPTION}"}


LABELS: dict[str, Callable[[Json], Json]] = {
    "bfe": _basic,
    "tbbfe": _timed,
    "pairing-group": _curve,
    "tls13": _tls,
    "tls13-bfe": _early_data,
}
