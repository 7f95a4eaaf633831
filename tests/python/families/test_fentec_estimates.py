"""The FENTEC family's estimates, against the stored times of the reference run. Nothing is timed."""

import json

import pytest
from support import ROOT

from cryptosweep.families import experiments
from cryptosweep.inputs.points import make_point
from cryptosweep.model.budget import Budget
from cryptosweep.toolchain.driver import Driver

pytestmark = pytest.mark.usefixtures("drivers")
REFERENCE = ROOT / "results" / "reference" / "points"
EXPERIMENTS = [name for name, each in experiments().items() if each.family == "fentec" and name != "pairing-rate"]
EXPERIMENTS = [name for name in EXPERIMENTS if (REFERENCE / f"{name}.jsonl").exists()]
#: P-256 has had other arithmetic since the reference run.
LATER = {"ipfe-ddh-ec": ROOT / "results" / "reference-curves" / "points"}


def estimates(experiment, *all_params):
    points = [make_point(experiments()[experiment], params, Budget()) for params in all_params]
    return Driver.on_host("fentec", "conda").estimate(points)


def as_run(record):
    """With the back end that it had, so that this machine's has no say."""
    given = {name: value for name, value in record["params"].items() if value is not None}
    return given | {"backend": record["provenance"]["backend"] or "auto"}


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_an_estimate_is_near_what_the_reference_run_took(experiment):
    lines = (LATER.get(experiment, REFERENCE) / f"{experiment}.jsonl").read_text().splitlines()
    records = [record for record in map(json.loads, lines) if record["status"] == "ok"]
    assert records
    for record, estimate in zip(records, estimates(experiment, *map(as_run, records)), strict=True):
        seconds = record["provenance"]["wall_seconds"]
        memory = record["metrics"]["peak_memory"]["value"]
        # The slack is for starting a process, which is all that a small point does.
        assert seconds / 2.5 - 0.5 < estimate.seconds < 2.5 * seconds + 0.5, record["params"]
        assert memory / 1.5 < estimate.memory < 2 * memory + 3e8, record["params"]


@pytest.mark.parametrize(
    ("experiment", "params"),
    [
        ("ipfe-ddh-ec", {"length": 30_000}),
        ("ipfe-ddh-ec", {"length": 100_000}),
        ("ipfe-ddh", {"length": 50_000, "backend": "avx512"}),
        ("ipfe-paillier", {"length": 20_000, "backend": "avx512"}),
        ("ipfe-lwe", {"length": 200, "n": 2048, "repeats": 3, "backend": "avx512"}),
        ("ipfe-ring-lwe", {"length": 10_000, "bound": 10}),
        ("decentralized-ddh", {"length": 200, "backend": "avx512"}),
        ("dmcfe", {"length": 1500}),
        ("fhipe", {"length": 5000}),
        ("fh-multi-ipe", {"length": 20_000}),
        ("pk-fhipe", {"length": 100_000}),
        ("sgp", {"length": 1024, "repeats": 100}),
        ("quad", {"length": 1024, "repeats": 30}),
        ("fame", {"attributes": 4096, "repeats": 30}),
        ("gpsw", {"attributes": 4096, "repeats": 100}),
        ("mnist", {"images": 1000}),
    ],
)
def test_a_point_that_fits_the_default_budget_is_estimated_within_it(experiment, params):
    (estimate,) = estimates(experiment, params)
    assert all(getattr(estimate, name) < limit for name, limit in Budget().as_limits().items()), estimate


def test_the_curve_scheme_is_linear_in_length_and_repeats_and_threads_share_it():
    base = {"length": 30_000}
    changes = [{}, {"length": 90_000}, {"repeats": 15}, {"threads": 3}]
    usual, *others = (each.seconds for each in estimates("ipfe-ddh-ec", *(base | each for each in changes)))
    assert 4 < usual < 9
    assert [each / usual for each in others] == pytest.approx([3, 3, 1 / 3], rel=0.2)


def test_a_master_key_is_estimated_with_the_scalars_of_its_curve():
    scalar_bytes = {"bn-254": 32, "bls-381": 32, "bn-382": 48, "bls-446": 38, "bn-446": 56, "bn-638": 80}
    found = estimates("fhipe", *({"length": 4998, "curve": curve} for curve in scalar_bytes))
    assert [each.disk for each in found] == [5000**2 * size for size in scalar_bytes.values()]
    assert found[-1].memory > 2.4 * found[0].memory


@pytest.mark.parametrize(
    ("experiment", "params"),
    [
        ("fhipe", {"length": 1000}),
        ("fh-multi-ipe", {"length": 200, "clients": 1}),
        ("pk-fhipe", {"length": 1000}),
        ("dmcfe", {"length": 200}),
        ("sgp", {"length": 500}),
        ("fame", {"attributes": 1000}),
        ("gpsw", {"attributes": 1000}),
        ("mnist", {"images": 100}),
    ],
)
def test_the_largest_curve_is_estimated_to_take_several_times_as_long(experiment, params):
    usual, largest = estimates(experiment, params, params | {"curve": "bn-638"})
    assert largest.seconds > 4 * usual.seconds
