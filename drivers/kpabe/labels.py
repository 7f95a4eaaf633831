"""ef8f73c costed lattice attacks by a model of 2018, and did not stop at the seed's bits."""

from collections.abc import Callable

from ..sweep.families import Json
from .lattice import COST_MODEL, Lwe, estimate_hardness

#: As in drivers/kpabe/schemes/parameters.hpp.
_SIGMA = 4.57825
_MAX_SECURITY = 128


def _lattice_bits(record: Json) -> float:
    sizes = record["derived"] if record["experiment"] == "kpabe" else record["params"]
    return estimate_hardness(Lwe(sizes["n"], sizes["modulus_bits"], _SIGMA)).bits


def _label(record: Json) -> Json:
    return {
        "bits": min(_lattice_bits(record), _MAX_SECURITY),
        "keys": "public",
        "collusion": "unbounded",
        "notion": "selective",
        "assumption": "ring-LWE",
        "post_quantum": True,
        "hides_function": False,
        "standing": "sound",
        "note": f"chosen-plaintext only; the paper's encryption is repaired; {COST_MODEL}",
    }


LABELS: dict[str, Callable[[Json], Json]] = {"kpabe": _label}


def with_true_metrics(record: Json) -> Json:
    """The record as it is to be shown: an old one of this family gets today's security_bits and lattice_bits."""
    metrics = record["metrics"]
    is_ours = record["experiment"] in ("kpabe", "kpabe-parameters")
    if not is_ours or "security_bits" not in metrics or "lattice_bits" in metrics:
        return record
    bits = _lattice_bits(record)
    values = {"security_bits": int(min(bits, _MAX_SECURITY)), "lattice_bits": bits}
    return record | {"metrics": metrics | {name: metrics["security_bits"] | {"value": values[name]} for name in values}}
