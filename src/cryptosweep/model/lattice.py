"""The twin of kernels/lattice/estimate.cpp, which explains each formula. Lengths, volumes and costs are all log2."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from math import ceil, e, expm1, floor, inf, lgamma, log, log2, pi, sqrt

#: For the note of a security label.
COST_MODEL = (
    "lattice attacks are costed in classical gates by the MATZOV model (primal uSVP, BDD and dual hybrid), "
    "which leaves out memory, quantum sieving, ring structure and the proof's losses"
)

_MIN_BETA = 40
_MAX_BETA = 1 << 20
_SIEVE_SLOPE = 0.296135
_SIEVE_OFFSET = 20.387886
_SIEVE_YIELD = 0.2075
_PROGRESSIVE = -log2(1 - 2**-_SIEVE_SLOPE)
_LOG2_E = log2(e)


@dataclass(frozen=True)
class Lwe:
    """With any number of samples, and a secret that is at least as wide as the errors."""

    n: int
    log2_modulus: float
    deviation: float


@dataclass(frozen=True)
class Hardness:
    usvp: float
    bdd: float
    dual_hybrid: float
    block_size: int

    @property
    def is_below_model(self) -> bool:
        return self.block_size == _MIN_BETA

    @property
    def bits(self) -> float:
        """The cheapest attack, or 0 below the model, which gives no lower bound there."""
        return 0 if self.is_below_model else min(self.usvp, self.bdd, self.dual_hybrid)


def _log_sum(a: float, b: float) -> float:
    return max(a, b) + log2(1 + 2 ** -abs(a - b))


def _first_where(low: int, high: int, holds: Callable[[int], bool]) -> int:
    return min(high, low + bisect_left(range(low, high), True, key=holds))


def _descend(costs: Iterable[float]) -> float:
    best = inf
    for cost in costs:
        if cost >= best:
            break
        best = cost
    return best


def _log_delta(beta: int) -> float:
    return (log2(beta / (2 * pi * e)) + log2(pi * beta) / beta) / (2 * (beta - 1))


def _dimensions_for_free(beta: int) -> float:
    return beta * log2(4 / 3) / log2(beta / (2 * pi * e))


def _sieve_cost(dimension: float) -> float:
    return _PROGRESSIVE + _SIEVE_SLOPE * dimension + _SIEVE_OFFSET


def _reduction_cost(beta: int, d: int) -> float:
    sieves = _PROGRESSIVE + log2(max(d - beta, 1))
    return _log_sum(3 * log2(d), sieves + _sieve_cost(beta - _dimensions_for_free(beta)))


def _best_dimension(lwe: Lwe, beta: int) -> int:
    return max(lwe.n + 1, beta + 1, ceil(sqrt((lwe.n + 1) * lwe.log2_modulus / _log_delta(beta))))


def _usvp_succeeds(lwe: Lwe, beta: int, d: int) -> bool:
    error = log2(lwe.deviation)
    volume = error + (d - lwe.n - 1) * lwe.log2_modulus
    return error + log2(beta) / 2 <= (2 * beta - d - 1) * _log_delta(beta) + volume / d


def _usvp_cost(lwe: Lwe, beta: int) -> float:
    d = _first_where(max(lwe.n, beta + 1), _best_dimension(lwe, beta), lambda d: _usvp_succeeds(lwe, beta, d))
    return _reduction_cost(beta, d)


def _bdd_succeeds(lwe: Lwe, beta: int, d: int, k: int) -> bool:
    error = log2(lwe.deviation)
    volume = k * ((1 - lwe.n / d) * lwe.log2_modulus - (d - k) * _log_delta(beta))
    rank = k + 1
    unit_ball = rank / 2 * log2(pi) - lgamma(rank / 2 + 1) * _LOG2_E
    return error + log2(rank) / 2 <= (volume + error - unit_ball) / rank


def _bdd_steps(lwe: Lwe, beta: int) -> tuple[float, float]:
    """The costs of BKZ and of the last sieve."""
    widest = _best_dimension(lwe, beta)
    k = _first_where(_MIN_BETA, widest, lambda k: _bdd_succeeds(lwe, beta, widest, k))
    if not _bdd_succeeds(lwe, beta, widest, k):
        return inf, inf
    d = _first_where(max(lwe.n, beta, k), widest, lambda d: _bdd_succeeds(lwe, beta, d, k))
    return _reduction_cost(beta, d), _reduction_cost(k + 1, k + 1)


def _bdd_cost(lwe: Lwe, usvp_beta: int) -> float:
    best = inf
    for beta in range(usvp_beta, _MIN_BETA - 1, -1):
        reduction, last_sieve = _bdd_steps(lwe, beta)
        if last_sieve >= best:
            break
        best = min(best, _log_sum(reduction, last_sieve))
    return best


def _dual_cost(lwe: Lwe, p: int, k_enum: int, k_fft: int) -> float:
    sigma = lwe.deviation
    d = 2 * lwe.n - k_enum - k_fft
    entropy = log2(sigma * sqrt(2 * pi * e))

    def vectors_needed(beta: int) -> float:
        length = log2(4 / 3 * beta / (2 * pi * e)) / 2 + (d - beta) * _log_delta(beta)
        # Python raises an error where C++ overflows to infinity, and 2^100 is as hopeless.
        noise_over_q = 2 ** min(log2(sigma) + length - lwe.n / d * lwe.log2_modulus, 100)
        rounding = k_fft / 3 * min(sigma * pi / p, 2**100) ** 2
        return (4 * (pi * noise_over_q) ** 2 + rounding) * _LOG2_E + log2(k_enum * entropy + k_fft * log(p) + log(2))

    def sieve_dimension(beta: int) -> int:
        gain = (_PROGRESSIVE + log2(max(d - beta, 1))) / _SIEVE_SLOPE
        return min(d, floor(beta - floor(_dimensions_for_free(beta)) + gain))

    def suffices(beta: int) -> bool:
        return vectors_needed(beta) <= _SIEVE_YIELD * sieve_dimension(beta)

    beta = _first_where(_MIN_BETA, d, suffices)
    if beta < _MIN_BETA or not suffices(beta):
        return inf
    guesses = k_enum * (entropy + 1 - _LOG2_E / 2) - log2(-expm1(-0.5 / (sigma * sigma)))
    table = log2(4 * 160) + vectors_needed(beta)
    each_guess = _log_sum(table, log2(1024 * k_fft) + (k_fft + 1) * log2(p)) if k_fft else table
    return _log_sum(_log_sum(_reduction_cost(beta, d), _sieve_cost(sieve_dimension(beta))), guesses + each_guess)


def _dual_hybrid_cost(lwe: Lwe) -> float:
    return _descend(
        _descend(
            _descend(_dual_cost(lwe, p, k_enum, k_fft) for k_fft in range(0, lwe.n - k_enum, 10))
            for k_enum in range(0, lwe.n, 10)
        )
        for p in range(2, 1 << 10)
    )


@cache
def estimate_hardness(lwe: Lwe) -> Hardness:
    beta = _first_where(_MIN_BETA, _MAX_BETA, lambda beta: _usvp_succeeds(lwe, beta, _best_dimension(lwe, beta)))
    return Hardness(_usvp_cost(lwe, beta), _bdd_cost(lwe, beta), _dual_hybrid_cost(lwe), beta)
