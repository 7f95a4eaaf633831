"""As drivers/bfe/experiments/labels.cpp.

The stored bits already allow for the curve and for Cheon's attack. They lack the limits of the secret and of X25519.
"""

from collections.abc import Callable

from msgspec.structs import replace

from cryptosweep.model.record import Record
from cryptosweep.model.security import Notion, Security

_X25519_BITS = 125.8
_SOUND = Security(keys="public", post_quantum=False, standing="sound")
_TLS_ASSUMPTION = "ECDH, ECDSA"


def _curve(record: Record) -> Security:
    note = "the curve alone, against the tower number field sieve and Pollard's rho"
    return Security(bits=record.security.bits, post_quantum=False, note=note)


def _encapsulation(record: Record, notion: Notion, assumption: str) -> Security:
    return replace(
        _SOUND,
        bits=record.security.capped().bits,
        notion=notion,
        assumption=assumption,
        note=record.security.note,
    )


def _basic(record: Record) -> Security:
    return _encapsulation(record, "adaptive", "GDDHE" if record.params["construction"] == "broadcast" else "BDH")


def _timed(record: Record) -> Security:
    return _encapsulation(record, "selective", "wBDHI")


def _tls(record: Record) -> Security:
    return replace(_SOUND, bits=_X25519_BITS, assumption=_TLS_ASSUMPTION, note=record.security.note)


def _early_data(record: Record) -> Security:
    label = _basic(record)
    return replace(label, bits=min(label.bits or 0, _X25519_BITS), assumption=f"{label.assumption}, {_TLS_ASSUMPTION}")


LABELS: dict[str, Callable[[Record], Security]] = {
    "bfe": _basic,
    "tbbfe": _timed,
    "pairing-group": _curve,
    "tls13": _tls,
    "tls13-bfe": _early_data,
}
