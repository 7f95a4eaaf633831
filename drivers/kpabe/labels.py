"""ef8f73c costed lattice attacks by a model of 2018, and did not stop at the seed's bits."""

from msgspec.structs import replace

from cryptosweep.model.lattice import COST_MODEL, Lwe, estimate_hardness
from cryptosweep.model.record import Metric, Record
from cryptosweep.model.security import Security

#: As in drivers/kpabe/schemes/parameters.hpp.
_SIGMA = 4.57825
_MAX_SECURITY = 128


def _lattice_bits(record: Record) -> float:
    sizes = record.derived if record.experiment == "kpabe" else record.params
    return estimate_hardness(Lwe(int(sizes["n"] or 0), float(sizes["modulus_bits"] or 0), _SIGMA)).bits


def _label(record: Record) -> Security:
    return Security(
        bits=min(_lattice_bits(record), _MAX_SECURITY),
        keys="public",
        collusion="unbounded",
        notion="selective",
        assumption="ring-LWE",
        post_quantum=True,
        hides_function=False,
        standing="sound",
        note=f"chosen-plaintext only; the paper's encryption is repaired; {COST_MODEL}",
    )


def _true_metrics(record: Record) -> dict[str, Metric]:
    if "security_bits" not in record.metrics or "lattice_bits" in record.metrics:
        return {}
    stored, bits = record.metrics["security_bits"], _lattice_bits(record)
    return {
        "security_bits": replace(stored, value=int(min(bits, _MAX_SECURITY))),
        "lattice_bits": replace(stored, value=bits),
    }


LABELS = {"kpabe": _label}
METRICS = {"kpabe": _true_metrics, "kpabe-parameters": _true_metrics}
