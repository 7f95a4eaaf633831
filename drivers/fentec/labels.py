"""The labels of drivers/fentec/experiments/labels.cpp, for records without typed fields."""

from collections.abc import Callable
from math import hypot, log2, sqrt

from msgspec.structs import replace

from cryptosweep.model.experiment import Params
from cryptosweep.model.lattice import COST_MODEL, Lwe, estimate_hardness
from cryptosweep.model.record import Record
from cryptosweep.model.security import Keys, Notion, Security, Standing

_CURVE_BITS = {"bls-381": 126, "bn-254": 100}
_MODULUS_BITS = {2048: 112, 3072: 128}
_TOY_DIMENSION = 256
_NO_LABELS = "no labels, so ciphertexts of different rounds combine"
_SEMI_ADAPTIVE = "the proof is semi-adaptive"


def _whole(values: Params, name: str) -> int:
    return int(values[name] or 0)


def _variant(record: Record) -> Notion:
    return "selective" if record.params["variant"] == "selective" else "adaptive"


def _proof(keys: Keys, notion: Notion, assumption: str, caveat: str = "", hides_function: bool = False) -> Security:
    return Security(
        keys=keys,
        collusion="unbounded",
        notion=notion,
        assumption=assumption,
        post_quantum=False,
        hides_function=hides_function,
        standing="sound",
        note="chosen-plaintext only" + (f"; {caveat}" if caveat else ""),
    )


def _with_bits(proof: Security, bits: float, basis: str) -> Security:
    return replace(proof, bits=bits, note=f"{proof.note}; {basis}")


def _modular(record: Record, proof: Security) -> Security:
    bits = _MODULUS_BITS[_whole(record.params, "modulus_bits")]
    return _with_bits(proof, bits, "the bits are NIST's for this size of modulus")


def _pairing(record: Record, proof: Security) -> Security:
    bits = _CURVE_BITS[str(record.params["curve"])]
    return _with_bits(proof, bits, "the bits are against the tower number field sieve")


def _lattice(lwe: Lwe, proof: Security) -> Security:
    hardness = estimate_hardness(lwe)
    doubt = "; the weakest attack of that model breaks it, so no bits are claimed" if hardness.is_below_model else ""
    standing: Standing = "toy" if lwe.n <= _TOY_DIMENSION else "sound"
    return replace(_with_bits(proof, hardness.bits, COST_MODEL + doubt), post_quantum=True, standing=standing)


def _largest_prime(bits: int) -> int:
    """By Fermat's test. A pseudoprime would be a little larger, and so would only lower the label."""
    return next(odd for odd in range(2**bits - 1, 3, -2) if pow(3, odd - 1, odd) == 1)


def _inverse_noise_rate(record: Record) -> float:
    """The modulus over the errors' deviation, by the formulas of lwe_selective.cpp and lwe_adaptive.cpp."""
    length, bound, n = (_whole(record.params, name) for name in ("length", "bound", "n"))
    m = _whole(record.derived, "m")
    if record.params["variant"] == "selective":
        p = _largest_prime(2 * bound.bit_length() + length.bit_length() + 2)
        return 2 * p * bound * sqrt(2 * length * m * n)
    k = 2 * length * bound**2 + 3
    mu = max(m, k**2)
    secret_deviations = sqrt(n * mu * log2(m)), n**3.5 * sqrt(m) * mu * log2(m) ** 2.5
    return float(k**2 * sqrt(n) * hypot(*secret_deviations) * log2(n))


def _lwe(record: Record) -> Security:
    bits = _whole(record.derived, "modulus_bits")  # the modulus is the largest prime of that length
    lwe = Lwe(_whole(record.params, "n"), bits, 2**bits / _inverse_noise_rate(record))
    return _lattice(lwe, _proof("public", _variant(record), "LWE"))


def _ring_lwe(record: Record) -> Security:
    narrowest = 2 * sqrt(_whole(record.params, "length")) * _whole(record.params, "bound")
    lwe = Lwe(_whole(record.derived, "n"), _whole(record.derived, "modulus_bits"), narrowest)
    return _lattice(lwe, _proof("public", "selective", "ring-LWE"))


def _ddh_proof(record: Record) -> Security:
    return _proof("public", _variant(record), "DDH")


def _fh_multi_ipe(record: Record) -> Security:
    k = record.params["k"]
    assumption = "SXDH" if k == 1 else f"{k}-Lin"
    return _pairing(record, _proof("secret", "adaptive", assumption, _NO_LABELS, hides_function=True))


def _pk_fhipe(record: Record) -> Security:
    is_full = record.derived["rank"] == record.params["length"]
    shown = "at full rank a key hides nothing of its function" if is_full else "a key hides its function but for M^T y"
    return _pairing(record, _proof("public", "selective", "SXDH", f"{_SEMI_ADAPTIVE}; {shown}"))


def _sgp(record: Record) -> Security:
    keys: Keys = "public" if record.params["public_key"] else "secret"
    return _pairing(record, _proof(keys, "adaptive", "generic group"))


def _always(label: Callable[[Record, Security], Security], proof: Security) -> Callable[[Record], Security]:
    """For an experiment whose proof does not depend on its parameters."""
    return lambda record: label(record, proof)


_DMCFE = "with random oracles; corrupt clients are fixed beforehand, and each other encrypts exactly once under a label"
_FHIPE = "whoever can encrypt can learn a key's function"
_FRAMINGHAM = "the key holder learns both sums exactly, and can find the patient's values from them"

LABELS: dict[str, Callable[[Record], Security]] = {
    "ipfe-ddh": lambda record: _modular(record, _ddh_proof(record)),
    "ipfe-ddh-ec": lambda record: _with_bits(_ddh_proof(record), 128, "the bits are NIST's for P-256"),
    "ipfe-paillier": _always(_modular, _proof("public", "adaptive", "DCR")),
    "framingham": _always(_modular, _proof("public", "adaptive", "DCR", _FRAMINGHAM)),
    "ipfe-lwe": _lwe,
    "ipfe-ring-lwe": _ring_lwe,
    "decentralized-ddh": _always(_modular, _proof("secret", "adaptive", "DDH", _NO_LABELS)),
    "dmcfe": _always(_pairing, _proof("secret", "adaptive", "SXDH", _DMCFE)),
    "fhipe": _always(_pairing, _proof("secret", "adaptive", "generic group", _FHIPE, hides_function=True)),
    "fh-multi-ipe": _fh_multi_ipe,
    "pk-fhipe": _pk_fhipe,
    "sgp": _sgp,
    "quad": _always(_pairing, _proof("public", "selective", "SXDH and bilateral DLIN", _SEMI_ADAPTIVE)),
    "mnist": _always(_pairing, _proof("secret", "adaptive", "generic group", "the key holder learns all ten scores")),
    "fame": _always(_pairing, _proof("public", "adaptive", "DLIN", "with random oracles")),
    "gpsw": _always(_pairing, _proof("public", "selective", "bilinear DDH")),
}
