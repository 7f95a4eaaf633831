import math
import random

import pytest

from cryptosweep.analysis.fit import power_law

SIZES = [10, 30, 100, 300, 1000]


def noisy(generator, x, exponent=1.5, noise=0.03):
    return 2e-5 * x**exponent * math.exp(generator.gauss(0, noise))


@pytest.mark.parametrize("exponent", [-1, 0, 0.5, 1, 2])
def test_an_exact_law_is_found(exponent):
    law = power_law([(x, 7 * x**exponent) for x in SIZES])
    assert (law.exponent, *law.interval) == pytest.approx([exponent] * 3, abs=1e-9)
    assert law.at(1e6) == pytest.approx(7 * 1e6**exponent) and not law.doubt


def test_the_interval_is_the_textbook_one():
    """Residuals of 0.1, -0.2 and 0.1 at x = 0, 1 and 2 give the standard error sqrt(0.06 / 2), and t is 12.706."""
    law = power_law([(math.exp(x), math.exp(2 * x + off)) for x, off in enumerate([0.1, -0.2, 0.1])])
    assert law.interval == pytest.approx((2 - 12.7062 * math.sqrt(0.03), 2 + 12.7062 * math.sqrt(0.03)), abs=1e-4)


@pytest.mark.parametrize("sizes", [SIZES[:3], SIZES, [2**n for n in range(12)]])
def test_both_intervals_cover_95_percent_and_a_good_fit_is_seldom_doubted(sizes):
    generator, trials = random.Random(1), 2000
    laws = [power_law([(x, noisy(generator, x)) for x in sizes]) for _ in range(trials)]
    exponents = sum(law.interval[0] <= 1.5 <= law.interval[1] for law in laws)
    predictions = sum(
        low <= noisy(generator, 1e5) <= high for low, high in (law.prediction_interval(1e5) for law in laws)
    )
    assert 0.935 < exponents / trials < 0.965 and 0.935 < predictions / trials < 0.965
    assert sum(bool(law.doubt) for law in laws) < 0.02 * trials


def test_two_sizes_give_no_fit():
    assert power_law([(10, 1), (10, 1.1), (100, 10), (100, 11)]) is None and power_law([]) is None


def test_a_fixed_cost_is_no_power_law():
    assert "off the line" in power_law([(x, 50 + x) for x in (10, 100, 1000)]).doubt
    assert "the exponent rises" in power_law([(x, 20 + x) for x in range(100, 1001, 100)]).doubt


def test_a_huge_prediction_is_still_a_number():
    assert math.isfinite(power_law([(1, 1), (2, 100), (3, 5)]).prediction_interval(1e99)[1])
