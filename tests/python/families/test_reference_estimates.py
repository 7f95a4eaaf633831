"""Every family's estimates, with an empty store, against what the reference run took. Nothing is timed."""

import pytest
from support import ROOT

from cryptosweep.families import experiments
from cryptosweep.inputs.points import make_point
from cryptosweep.inputs.words import point_from_words
from cryptosweep.model.budget import Budget
from cryptosweep.model.point import Estimate
from cryptosweep.store.store import Store
from cryptosweep.toolchain.driver import Driver

pytestmark = pytest.mark.usefixtures("drivers")


def as_run(record):
    """With the back end that it had, so that this machine's has no say."""
    given = {name: value for name, value in record.params.items() if value is not None}
    return make_point(
        experiments()[record.experiment], given | {"backend": record.provenance.backend or "auto"}, Budget()
    )


def estimate(words):
    point = point_from_words(words.split(), {})
    return Driver.on_host(point.experiment.family, "conda").estimate([point])[0]


def test_nine_in_ten_points_over_a_second_are_within_a_factor_of_two_and_none_is_far_off():
    stored = Store(ROOT / "results" / "reference").read().records.values()
    # P-256 has had other arithmetic since, and test_fentec_estimates.py holds it to later records.
    stored = [record for record in stored if record.experiment != "ipfe-ddh-ec"]
    records = [record for record in stored if record.is_ok and record.provenance.wall_seconds > 1]
    ratios = {}
    for family in sorted({experiments()[record.experiment].family for record in records}):
        own = [record for record in records if experiments()[record.experiment].family == family]
        points = list(map(as_run, own))
        for record, point, found in zip(own, points, Driver.on_host(family, "conda").estimate(points), strict=True):
            ratios[str(point)] = found.seconds / record.provenance.wall_seconds
            peak = point.ranks * record.metrics["peak_memory"].value
            assert 0.9 * peak < found.memory < 3 * peak + 2e8, str(point)
            if record.params.get("mmap") == "gghlite":  # its memory decides which points run
                assert peak < found.memory < 1.5 * peak + 5e7, str(point)
    assert len(ratios) > 300
    outside = {point: ratio for point, ratio in ratios.items() if not 0.5 <= ratio <= 2}
    assert len(outside) <= len(ratios) / 10, outside
    # Without IFMA, tbbfe and tls13-bfe, which have no back end to choose, do take several times what the records took.
    assert all(0.4 < ratio < 4.5 for ratio in outside.values()), outside


@pytest.mark.parametrize(
    ("words", "least"),
    [("bfe punctures=50000", 3), ("kpabe attributes=64", 3), ("mmap lambda=64", 3), ("ore mmap=gghlite", 2)],
)
def test_the_portable_back_end_is_estimated_to_be_slower(words, least):
    assert estimate(f"{words} backend=portable").seconds > least * estimate(f"{words} backend=avx512").seconds


@pytest.mark.parametrize(
    "words",
    [
        "gvw q=32 security=128 issued=2^20 simulation=true",
        "gvw q=32 security=128 issued=2^20 x=1,2,3 y=4,5,6",
        "gvw q=32 security=128 issued=2^20 modulus=2^31-1",
        "gvw q=32 N=5e6 t=512",
        "gvw-intersection q=32 issued=2^32",
    ],
)
def test_a_search_of_minutes_is_left_to_the_run_and_counted_in_its_estimate(words):
    found = estimate(words)
    assert isinstance(found, Estimate)
    assert found.seconds > 60
