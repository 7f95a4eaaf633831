"""The figures and their sources are those of tests/cpp/lattice_estimate_test.cpp."""

from math import log2, sqrt

import pytest

from cryptosweep.model.lattice import Lwe, estimate_hardness


def test_the_estimators_figures_for_kyber():
    kyber512 = estimate_hardness(Lwe(512, log2(3329), sqrt(1.5)))
    assert kyber512.block_size == 406
    assert (kyber512.usvp, kyber512.bdd, kyber512.bits) == pytest.approx((143.8, 140.2, 139.7), abs=0.05)
    larger = [estimate_hardness(Lwe(n, log2(3329), 1)).bdd for n in (768, 1024)]
    assert larger == pytest.approx([201.0, 270.7], abs=0.05)


@pytest.mark.parametrize(
    ("security", "largest"),
    [
        (128, {1024: 28, 2048: 55, 4096: 108, 8192: 216, 16384: 432, 32768: 870}),
        (192, {2048: 38, 4096: 75, 8192: 149}),
        (256, {2048: 30}),
    ],
)
def test_the_largest_moduli_of_the_guidelines_are_allowed_and_no_bit_more(security, largest):
    for n, log2_q in largest.items():
        assert estimate_hardness(Lwe(n, log2_q, 3.19)).bits >= security
        assert estimate_hardness(Lwe(n, log2_q + 1, 3.19)).bits < security


@pytest.mark.parametrize("easy", [Lwe(1024, 100, 3.19), Lwe(16, 8, 4.6), Lwe(16, 900, 2.0**700)])
def test_nothing_is_claimed_where_the_weakest_reduction_breaks_the_instance(easy):
    hardness = estimate_hardness(easy)
    assert (hardness.is_below_model, hardness.bits) == (True, 0)
