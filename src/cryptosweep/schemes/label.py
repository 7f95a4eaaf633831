"""A scheme's `security`: a dict with the fields of docs/security.md."""

from .declared import BadScheme

_WORDS = {
    "keys": ("public", "secret"),
    "notion": ("adaptive", "selective"),
    "standing": ("sound", "toy", "experimental", "broken"),
}
_TYPES = {"bits": (int, float), "collusion": (int,), "assumption": (str,), "note": (str,)}
_TYPES |= {"post_quantum": (bool,), "hides_function": (bool,), "accepted_bits": (int, float)}


def _is_of(types: tuple[type, ...], value: object) -> bool:
    return type(value) in types and (not isinstance(value, int | float) or 0 <= value < 2**63)


def _check(field: str, value: object) -> None:
    if field in _WORDS:
        if value not in _WORDS[field]:
            raise BadScheme(f"security has {field}={value!r}; choose from {', '.join(_WORDS[field])}")
    elif field not in _TYPES:
        raise BadScheme(f"security has no field {field!r}; choose from {', '.join([*_TYPES, *_WORDS])}")
    elif (field, value) != ("collusion", "unbounded") and not _is_of(_TYPES[field], value):
        raise BadScheme(f"security has {field}={value!r}, which that field cannot be")


def label_of(scheme: object) -> dict[str, object]:
    """The fields that a class, or an object of it, states."""
    label = getattr(scheme, "security", {})
    if not isinstance(label, dict):
        raise BadScheme(f"security must be a dict, such as {{'bits': 128}}, and not {label!r}")
    stated = {field: value for field, value in label.items() if value is not None}
    for field, value in stated.items():
        _check(field, value)
    return stated
