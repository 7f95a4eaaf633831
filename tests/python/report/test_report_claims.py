"""Verdicts follow the records, which are made up here."""

import pytest
from msgspec.structs import replace
from report_support import made_up, measured_on, stored

from cryptosweep.analysis.claims import DOES_NOT_HOLD, HOLDS, NOT_MEASURED, judge
from cryptosweep.inputs import published
from cryptosweep.inputs.claims import CLAIMS, claims_of, rows_of
from cryptosweep.locations import ROOT
from cryptosweep.model.record import Metric
from cryptosweep.store.labels import corrected
from cryptosweep.store.reading import read_stores
from cryptosweep.store.store import Store


def claim_that(paper, words):
    (claim,) = (each for each in claims_of(paper) if words in each.says)
    return claim


def records_for(paper, claim, value_of):
    records = {}
    for row in (row for rows in rows_of(paper, claim) for row in rows):
        (source,) = row.sources
        record = records.setdefault(source.point.id, made_up(source.point))
        record.metrics[source.metric] = Metric(value_of(row), "s", "measured")
    return list(records.values())


def fame_with(exponent):
    claim = claim_that("fentec", "FAME")
    return claim, records_for("fentec", claim, lambda row: int(row.parameters["attributes"]) ** exponent)


@pytest.mark.parametrize("paper", sorted(path.stem for path in CLAIMS.glob("*.yaml")))
def test_every_claim_finds_its_rows_and_none_holds_for_an_empty_store(paper):
    for claim in claims_of(paper):
        judgement = judge(paper, claim, stored())
        assert set(judgement.items) <= published.paper(paper).items.keys()
        assert judgement.ours.verdict == NOT_MEASURED
        assert bool(judgement.reason) == judgement.published.fails
        assert claim.quantity


def test_every_claim_that_fails_on_the_reference_results_has_its_cause():
    stores = [Store(path) for path in sorted(ROOT.glob("results/reference*"))]
    records = stored(*map(corrected, read_stores(stores).records.values()))
    judgements = [judge(path.stem, claim, records) for path in CLAIMS.iterdir() for claim in claims_of(path.stem)]
    reasons = [each.reason for each in judgements if each.fails]
    assert reasons
    assert not [reason for reason in reasons if not reason or "no cause" in reason]


@pytest.mark.parametrize(
    ("exponent", "verdict", "reason"),
    [(2, HOLDS, ""), (1, DOES_NOT_HOLD, "Ours hashes"), (3, DOES_NOT_HOLD, "We know no cause for our number.")],
)
def test_an_exponent_follows_the_records_and_only_a_faster_curve_is_explained(exponent, verdict, reason):
    claim, records = fame_with(exponent)
    judgement = judge("fentec", claim, stored(*records))
    assert (judgement.ours.verdict, judgement.ours.value) == (verdict, pytest.approx(exponent))
    assert (judgement.published.verdict, judgement.published.value) == (HOLDS, pytest.approx(1.94, abs=0.01))
    assert judgement.reason.startswith(reason)
    assert bool(judgement.reason) == bool(reason)


@pytest.mark.parametrize(("exponent", "is_ours_unexplained"), [(3, False), (4, False), (5, True)])
def test_the_papers_own_miss_explains_ours_only_on_the_same_side(exponent, is_ours_unexplained):
    claim = claim_that("fife", "fourth power")
    records = records_for("fife", claim, lambda row: int(row.parameters["q"]) ** exponent)
    reason = judge("fife", claim, stored(*records)).reason
    assert reason == claim.if_published_is_lower + " We know no cause for our number." * is_ours_unexplained


def test_a_claim_that_does_not_name_its_quantity_gets_one_from_its_rows():
    def quantity(words):
        return judge("fentec", replace(claim_that("fentec", words), quantity=""), stored()).quantity

    assert quantity("FAME") == "the exponent of encrypt in attributes"
    assert quantity("decryption takes longer on P-256") == "decrypt (scheme ipfe-ddh-ec) ÷ decrypt (scheme ipfe-ddh)"


@pytest.mark.parametrize(("speed_up", "verdict"), [(1.9, HOLDS), (1.1, DOES_NOT_HOLD)])
def test_a_ratio_follows_the_records(speed_up, verdict):
    claim = claim_that("bfe", "scales with the cores")
    records = records_for("bfe", claim, lambda row: speed_up if row.parameters["threads"] == "1" else 1)
    ours = judge("bfe", claim, stored(*records)).ours
    assert (ours.verdict, ours.value) == (verdict, pytest.approx(speed_up))


def test_a_paper_can_fail_on_its_own_numbers():
    claim = claim_that("kpabe", "cuFFT")
    found = judge("kpabe", claim, stored()).published
    assert (found.verdict, found.value) == (DOES_NOT_HOLD, pytest.approx(7.62 / 0.94))
    assert judge("kpabe", replace(claim, at_least=8), stored()).published.verdict == HOLDS
    too_high = replace(claim, at_least=1, at_most=2)
    assert judge("kpabe", too_high, stored()).reason == "We know no cause for the paper's number."


@pytest.mark.parametrize(
    "changed",
    [
        lambda record: replace(record, status="wrong", reason="it decrypted to 3"),
        lambda record: measured_on(record, cpu="another"),
        lambda record: measured_on(record, build="another"),
        lambda record: replace(record, params=record.params | {"threads": 2}),
    ],
)
def test_one_wrong_or_unlike_point_withholds_the_verdict(changed):
    claim, (first, *others) = fame_with(2)
    assert judge("fentec", claim, stored(changed(first), *others)).ours.verdict == NOT_MEASURED


def test_our_cpu_never_judges_a_claim_about_a_gpu():
    claim = claim_that("kpabe", "685")
    assert judge("kpabe", claim, stored(*records_for("kpabe", claim, lambda _: 1))).ours.verdict == NOT_MEASURED


def test_a_curve_that_the_paper_only_plots_is_judged_on_ours_alone():
    claim = claim_that("bfe", "linear in the number of punctures")
    records = records_for("bfe", claim, lambda row: int(row.parameters["punctures"]))
    judgement = judge("bfe", claim, stored(*records))
    assert (judgement.published.verdict, judgement.ours.verdict) == (NOT_MEASURED, HOLDS)


def test_two_schemes_of_two_programs_are_judged_on_our_two_schemes():
    claim = claim_that("fife", "online encryption")
    records = records_for("fife", claim, lambda row: 2 if row.scheme == "cfe" else 1)
    assert judge("fife", claim, stored(*records)).ours.verdict == HOLDS
