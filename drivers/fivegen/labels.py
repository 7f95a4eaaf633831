"""As drivers/fivegen/experiments/labels.cpp."""

import math
from collections.abc import Callable

from msgspec.structs import replace

from cryptosweep.model.record import Record
from cryptosweep.model.security import Security, Standing

_ENCRYPTION = Security(keys="secret", collusion=1, hides_function=False, notion="adaptive")
_OBFUSCATION = Security(hides_function=True)
_PRESUMED_BROKEN = (
    "taken as broken, since the record does not show whether the program is one that the zeroizing attacks spare"
)


def _on_map(record: Record, aims: Security, standing_on_clt: Standing) -> Security:
    label = replace(aims, post_quantum=False, note=record.security.note)
    mmap = record.params["mmap"]
    if mmap == "dummy":
        hides_function = None if aims.hides_function is None else False
        return replace(label, bits=0, notion=None, hides_function=hides_function, standing="broken")
    standing = standing_on_clt if mmap == "clt" else "broken"
    return replace(label, assumption="generic multilinear map", standing=standing)


def _alone(record: Record) -> Security:
    return _on_map(record, Security(), "experimental")


def _encryption(record: Record, is_sequential: bool) -> Security:
    return _on_map(record, _ENCRYPTION, "broken" if is_sequential else "experimental")


def _point(record: Record) -> Security:
    return _on_map(record, _OBFUSCATION, "experimental")


def _any_program(record: Record, aims: Security) -> Security:
    """The standing on CLT depends on the program, which a record does not hold, so it gets the worse one."""
    label = _on_map(record, aims, "broken")
    return replace(label, note=_PRESUMED_BROKEN) if record.params["mmap"] == "clt" else label


def _zimmerman(record: Record) -> Security:
    is_point = record.params["formula"] is None and record.params["circuit"] is None
    return _point(record) if is_point else _on_map(record, _OBFUSCATION, "broken")


def _basic_ore(record: Record) -> Security:
    key_bits, domain = (int(record.params[name] or 0) for name in ("lambda", "domain"))
    return Security(
        bits=min(key_bits / 2, key_bits - math.log2(domain)),
        keys="secret",
        notion="adaptive",
        assumption="AES, random oracle",
        post_quantum=True,
        standing="sound",
        note="reveals only the order, until two nonces are equal or some slot's key is guessed",
    )


def _sizes(record: Record) -> Security:
    application = record.params["application"]
    if application == "ore-basic":
        return _basic_ore(record)
    if application in ("point", "zimmerman-point"):
        return _point(record)
    return _encryption(record, is_sequential=record.metrics["digits"].value == 1)


LABELS: dict[str, Callable[[Record], Security]] = {
    "mmap": _alone,
    "mmap-parameters": _alone,
    # These two interleave their inputs unless each has a single step.
    "ore": lambda record: _encryption(record, is_sequential=record.derived["kappa"] == 2),
    "3dnf": lambda record: _encryption(record, is_sequential=record.derived["kappa"] == 3),
    "mife": lambda record: _any_program(record, _ENCRYPTION),
    "obfuscation": lambda record: _any_program(record, _OBFUSCATION),
    "point-obfuscation": _point,
    "zimmerman": _zimmerman,
    "ore-basic": _basic_ore,
    "program-sizes": _sizes,
}
