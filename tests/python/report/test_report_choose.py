"""Which scheme is best: the rules of ranking, the families' candidates, and the report's answers."""

import functools
import math

import pytest
from msgspec.structs import asdict, replace
from report_support import disturbed, made_up, measured_on, older, point, stored, with_size, with_time
from support import ROOT

from cryptosweep.analysis.cells import Records
from cryptosweep.analysis.choose import findings
from cryptosweep.analysis.choose.budgeting import shares
from cryptosweep.analysis.choose.candidates import candidates_of, experiments_for
from cryptosweep.analysis.choose.costs import parse_cost
from cryptosweep.analysis.choose.question import INNER_PRODUCT, TOPICS, parse_question
from cryptosweep.analysis.choose.ranking import rank
from cryptosweep.analysis.choose.stored import Survey
from cryptosweep.analysis.choose.terminal import sentence
from cryptosweep.families import experiment_named
from cryptosweep.inputs.targets import read_points
from cryptosweep.model.security import Security
from cryptosweep.report.chapters import own_sections
from cryptosweep.store.labels import corrected
from cryptosweep.store.staleness import current_build
from cryptosweep.store.store import Store

SOUND = Security(128, keys="public", collusion="unbounded", notion="adaptive", post_quantum=False, standing="sound")


def scheme(name, seconds, margin=0.01, label=None, steps=("encrypt", "encrypt_total"), **values):
    record = made_up(point(name, **values), **dict.fromkeys(steps, seconds))
    for step in steps:
        record = with_time(record, step, interval=(seconds * (1 - margin), seconds * (1 + margin)))
    return replace(record, security=replace(SOUND, **label or {}))


def answer_for(*records, words="", by="encrypt"):
    question = parse_question(["inner-product", *words.split()])
    schemes = Survey(INNER_PRODUCT, stored(*records)).schemes(question)
    return rank(question, parse_cost(by, []), schemes, [])


def names(ranking):
    return [each.record.experiment for each in ranking]


def sections_of(*records):
    return {each.name: each for each in own_sections("choose", stored(*records)) if each.table.rows}


def drawn(section):
    return {
        panel.y_label: [cell.value for points in panel.series.values() for _, cell in points]
        for panel in section.figure
    }


@functools.cache
def reference(name="reference"):
    return Records({key: corrected(each) for key, each in Store(ROOT / "results" / name).read().records.items()})


@pytest.mark.parametrize(
    ("words", "label", "reason"),
    [
        ("", {"bits": 126}, ""),
        ("", {"bits": 112}, "it has 112 bits of security, and not 128"),
        ("security=112", {"bits": 111}, "it has 111 bits of security, and not 112"),
        ("security=192", {"bits": 128}, "it has 128 bits of security, and not 192"),
        ("", {"standing": "toy"}, "it has 128 (toy) bits of security, and not 128"),
        ("security=any", {"bits": None, "collusion": None}, ""),
        ("security=any", {"standing": "broken"}, "it is broken"),
        ("", {"standing": "experimental"}, "no accepted assumption supports it"),
        ("", {"collusion": None}, "its security label does not state its collusion"),
        ("", {"collusion": 1000}, "it is secure for only 1,000 keys"),
        ("collusion=3", {"collusion": 2}, "it is secure for only 2 keys"),
        ("collusion=2", {"collusion": 2}, ""),
        ("post_quantum=true", {}, "it is not post-quantum"),
        ("post_quantum=false keys=secret notion=selective", {"post_quantum": True}, ""),
        ("keys=public", {"keys": "secret"}, "encrypting takes a secret key"),
        ("notion=adaptive", {"notion": "selective"}, "it is only selectively secure"),
        ("hides_function=true", {}, "its security label does not state its hides_function"),
    ],
)
def test_a_records_label_decides_whether_it_qualifies(words, label, reason):
    answer = answer_for(scheme("ipfe-paillier", 1, label=label), words=words)
    assert ([each.reason for each in answer.excluded], len(answer.ranking)) == (([reason], 0) if reason else ([], 1))


@pytest.mark.parametrize(
    ("second", "is_close"),
    [
        (scheme("fhipe", 1.2), False),
        (scheme("fhipe", 1.05), True),
        (scheme("fhipe", 1.2, margin=0.15), True),
        (disturbed(scheme("fhipe", 2), "encrypt_total"), True),
        (disturbed(scheme("fhipe", 2.5), "encrypt_total"), False),
        (with_time(scheme("fhipe", 1.5), "encrypt_total", interval=None), True),
    ],
)
def test_what_is_within_the_noise_is_too_close_to_call(second, is_close):
    answer = answer_for(scheme("ipfe-ddh-ec", 1), second)
    assert [each.is_close for each in answer.ranking] == [False, is_close]


def test_the_answer_names_the_weaker_terms_that_a_scheme_wins_on():
    weaker = {"keys": "secret", "notion": "selective"}
    records = scheme("fhipe", 1, label=weaker), scheme("ipfe-ddh-ec", 2, label=weaker, variant="selective")
    assert sentence(answer_for(*records)).endswith(
        "next is ipfe-ddh-ec (selective, secret-key) at 2.00 s. "
        "Note that fhipe needs a secret key to encrypt and is only selectively secure."
    )
    (found,) = findings(stored(scheme("gpsw", 1, label={"notion": "selective"}), scheme("fame", 2)))
    assert (found.winner.title, found.runner_up.title) == ("gpsw (key-policy, selective)", "fame (ciphertext-policy)")


def test_the_answers_sizes_are_decimal_as_the_reports_are():
    sizes = {"fhipe": 2048, "ipfe-ddh-ec": 999_900}
    records = [with_size(scheme(name, 1), "ciphertext", size) for name, size in sizes.items()]
    assert "(2.05 KB), and next is ipfe-ddh-ec (adaptive) at 1.00 MB." in sentence(
        answer_for(*records, by="ciphertext")
    )


def test_a_scheme_without_bytes_wins_only_against_bare_times():
    ours = with_time(scheme("ipfe-ddh-ec", 2), "encrypt", value=1, interval=(0.99, 1.01))

    def beside(seconds, by="encrypt"):
        return answer_for(ours, scheme("pymife-ddh", seconds, steps=["encrypt"]), by=by)

    assert [(each.cost.value, each.is_lower_bound) for each in beside(3).ranking] == [(2, False), (3, True)]
    assert [(each.cost.value, each.is_lower_bound) for each in beside(1.5).ranking] == [(1, False), (1.5, False)]
    assert "the fastest encryption (without storing and loading) of 2 (1.00 s)" in sentence(beside(1.5))
    assert "does not write its objects as bytes" in beside(1.5, by="encrypt_total").excluded[0].reason


def test_a_sum_counts_the_tables_and_is_disturbed_by_any_part():
    tabled = disturbed(scheme("ipfe-ddh-ec", 1, steps=["encrypt_total", "logarithm_table", "paramgen"]), "paramgen")
    ranking = answer_for(tabled, scheme("ipfe-ring-lwe", 2), by="Encryption + tables").ranking
    assert [(each.cost.value, each.cost.is_disturbed) for each in ranking] == [(2, False), (3, True)]


@pytest.mark.parametrize(
    "unlike",
    [
        scheme("fhipe", 1, threads=2),
        scheme("fhipe", 1, tables=False),
        scheme("fhipe", 1, bound=10),
        scheme("fhipe", 1, x="1,2,3,4,5,6,7,8,9,10"),
        scheme("ipfe-ring-lwe", 1, vectors=8),
        scheme("pk-fhipe", 1),
        scheme("ss", 1),  # its modulus is too small
        measured_on(scheme("fhipe", 1), cpu="another"),
        older(scheme("fhipe", 1)),
    ],
)
def test_a_finding_ranks_only_like_with_like(unlike):
    (found,) = findings(stored(scheme("ipfe-ddh-ec", 2), scheme("ipfe-paillier", 3), unlike))
    assert (names([found.winner, found.runner_up]), found.compared) == (["ipfe-ddh-ec", "ipfe-paillier"], 2)


def test_stale_times_never_meet_current_ones():
    current = [measured_on(scheme(name, 5), build=current_build("fentec")) for name in ("fhipe", "ipfe-ring-lwe")]
    (found,) = findings(stored(*current, *(scheme(name, 1) for name in ("ipfe-ddh-ec", "ipfe-ddh", "ipfe-paillier"))))
    assert (found.winner.cost.value, found.compared) == (5, 2)


def test_of_like_records_the_best_sampled_counts_at_the_least_parameters_that_qualify():
    records = [
        scheme("fhipe", 1, label={"bits": 100}, curve="bn-254"),
        with_time(scheme("fhipe", 2, label={"bits": 126}, repeats=9), "encrypt", samples=(2,) * 9),
        with_time(scheme("fhipe", 3, label={"bits": 126}, precision=0.02), "encrypt", samples=(3,) * 30),
        scheme("fhipe", 4, curve="bn-446"),
    ]
    for order in (records, records[::-1]):
        assert [each.cost.value for each in answer_for(*order).ranking] == [3]


def test_the_chapter_answers_each_question_that_two_schemes_have_and_no_other():
    one_key = {"collusion": 1}
    sections = sections_of(
        scheme("ipfe-ddh-ec", 2, length=500, bound=2**15),
        scheme("ipfe-ring-lwe", 3, length=500, bound=2**15),
        scheme("ss", 1, label=one_key, length=500, modulus=2**61 - 1),
        scheme("fhipe", 1, length=7),
        scheme("gvw-balanced", 1, label={"collusion": 2}, length=500, buckets=2, bound=2),  # of a bucket
        scheme("fame", 1),
    )
    assert list(sections) == ["choose-best-inner-product", "choose-inner-product"]
    best = sections["choose-best-inner-product"]
    assert list(best.table.source.rows) == [
        ("500", "32768", "128 bits", "encryption", "ipfe-ddh-ec (adaptive)", "ipfe-ring-lwe"),
        ("500", "32768", "128 bits, 1 key", "encryption", "ss (garbled, AES)", "ipfe-ddh-ec (adaptive)"),
    ]
    _, words, command = next(iter(best.preface.rows))
    assert words == "ipfe-ddh-ec (adaptive) for encryption"
    assert command.endswith("cryptosweep choose inner-product length=500 bound=32768 security=128 collusion=unbounded")
    terms = sections["choose-inner-product"].preface.rows
    assert ("ss (garbled, AES)", "128", "public-key", "no two keys may collude", "adaptive") in terms


def test_an_old_record_that_is_far_below_its_own_level_is_not_ranked_at_that_level():
    def ranked(bits):
        record = scheme("gvw", 1, label={"bits": bits, "collusion": 2}, modulus=2**61 - 1, security=128)
        return names(answer_for(record, scheme("ipfe-ddh-ec", 2), words="collusion=2").ranking)

    assert (ranked(104), ranked(125)) == (["ipfe-ddh-ec"], ["gvw", "ipfe-ddh-ec"])


def test_toys_are_ranked_only_for_want_of_an_answer_and_the_question_says_so():
    toy, weak = scheme("ipfe-lwe", 1, label={"bits": 40, "standing": "toy"}), scheme("ipfe-ddh", 2, label={"bits": 112})
    (found,) = findings(stored(toy, weak))
    assert "any level of security" in found.question
    (found,) = findings(stored(toy, weak, scheme("ipfe-ddh-ec", 3), scheme("fhipe", 4)))
    assert names([found.winner]) == ["ipfe-ddh-ec"]


def test_schemes_meet_on_their_totals_and_older_times_stand_apart_by_family():
    def curve(name, size, seconds, change=lambda record: record, **values):
        return [change(with_size(scheme(name, seconds, length=each, **values), "ciphertext", size)) for each in (1, 2)]

    sections = sections_of(
        *curve("ss", 10, 2, modulus=2**31 - 1),
        *curve("ss", 20, 3, older, modulus=2**31 - 1, encoding="affine"),
        *curve("ipfe-ddh-ec", 30, 5),
        *curve("ipfe-ddh-ec", 30, 6, older, repeats=9),
        *curve("fhipe", 40, 7, older),
    )
    together = drawn(sections["choose-inner-product"])
    assert {name: set(values) for name, values in together.items()} == {
        "encrypt total (ms)": {2000, 5000},
        "ciphertext (B)": {10, 20, 30, 40},
    }
    assert drawn(sections["choose-inner-product-fife"]) == {"encrypt (ms)": [3000] * 2}
    assert drawn(sections["choose-inner-product-fentec"]) == {"encrypt (ms)": [7000] * 2}


def test_the_papers_tree_is_shown_apart_and_never_ranked_and_its_older_decryption_includes_the_evaluation():
    tree = point("kpabe", attributes=4, security=128, gadget_base="auto", assignment="costliest")
    tree = replace(corrected(older(made_up(tree, eval_ct=3, decrypt=1))), security=SOUND)
    others = [with_size(scheme(name, 1, attributes=4), "ciphertext", 9) for name in ("gpsw", "fame")]
    sections = sections_of(with_size(tree, "ciphertext", 1), *others)
    cell = sections["choose-abe-kpabe"].table.source.rows["4", "kpabe (NAND tree)", "128"]["decrypt"]
    assert (cell.value, cell.basis) == (4000, "computed")
    assert "kpabe" not in str(list(sections["choose-best-abe"].table.source.rows))


def test_the_readmes_sweep_gives_a_curve_for_each_of_its_schemes():
    points = read_points(["inner-products"], [], {})
    panel, *_ = sections_of(*(made_up(each, encrypt_total=1) for each in points))["choose-inner-product"].figure
    assert sum(map(len, panel.series.values())) == len(points)


def test_the_first_releases_records_give_findings_for_every_topic():
    found = findings(reference())
    assert {each.section for each in found} == {f"choose-best-{name}" for name in TOPICS}
    assert all("128-bit security and unbounded collusion" in each.question for each in found)
    assert all(each.winner.cost.value <= each.runner_up.cost.value for each in found)


@pytest.mark.parametrize("store", ["reference", "reference-more-schemes"])
def test_what_a_family_declares_of_a_label_is_what_its_records_say(store):
    surveys = [Survey(topic, reference(store)) for topic in TOPICS.values()]
    schemes = [each for survey in surveys for question in survey.questions for each in survey.schemes(question)]
    assert len({each.record.experiment for each in schemes}) >= 6
    for each in schemes:
        declared = {
            name: value for name, value in asdict(each.candidate.variant.label).items() if value not in (None, "")
        }
        assert declared.items() <= asdict(each.record.security).items(), each.candidate.name


def test_every_declared_variant_names_real_parameters():
    for topic in TOPICS.values():
        for experiment, function_class in experiments_for(topic).items():
            for each in candidates_of(experiment, function_class, parse_question([topic.name, "collusion=2"])):
                assert {*each.variant.params, *each.variant.preferred} <= experiment.parameters.keys(), each.name


@pytest.mark.parametrize(("length", "bound"), [(1, 1), (2, 1), (10, 1000), (500, 2**16)])
def test_a_bounded_schemes_modulus_is_the_least_prime_that_holds_every_signed_result(length, bound):
    question = parse_question(["inner-product", f"length={length}", f"bound={bound}", "collusion=2"])
    first, *_ = candidates_of(experiment_named("stateful"), "inner-product", question)
    numbers = range(2 * length * bound**2 + 1, first.variant.preferred["modulus"] + 1)
    assert [each for each in numbers if all(each % k for k in range(2, math.isqrt(each) + 1))] == [numbers[-1]]


def test_of_two_moduli_that_hold_the_result_the_questions_own_counts():
    own = scheme("ss", 1, label={"collusion": 1}, modulus=20_000_003)
    larger = scheme("ss", 2, label={"collusion": 1, "bits": 127}, modulus=2**61 - 1)
    (found,) = findings(stored(own, larger, scheme("fhipe", 3)))
    assert found.winner.record.params["modulus"] == 20_000_003


@pytest.mark.parametrize("estimates", [[1, 2, 40, 1000], [0, 0, 0, 5, 30], [0], [0.01] * 20])
@pytest.mark.parametrize("budget", [10, 100])
def test_the_shares_add_up_to_the_budget_and_the_budget_that_is_named_admits_a_candidate(estimates, budget):
    found = shares(estimates, budget)
    assert sum(each.seconds for each in found) == pytest.approx(budget)
    for index, (estimate, share) in enumerate(zip(estimates, found, strict=True)):
        if share.seconds:
            assert share.seconds > estimate
        else:
            assert shares(estimates, share.needed_budget)[index].seconds > 0
            assert shares(estimates, share.needed_budget - 1)[index].seconds == 0
