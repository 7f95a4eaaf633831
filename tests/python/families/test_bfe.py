import csv
import hashlib
import math
from pathlib import Path

import pytest
from family_support import plot_script, stored, typed
from support import cryptosweep, one, refusal, sweep_of

from cryptosweep.analysis.cells import Records, cell_of
from cryptosweep.analysis.formulas import formula_value
from cryptosweep.inputs import published
from cryptosweep.inputs.words import point_from_words
from cryptosweep.report.sections import item_section
from cryptosweep.store.labels import security_of
from cryptosweep.toolchain import driver

pytestmark = pytest.mark.usefixtures("drivers")
BFE = published.paper("bfe")
SMALL = ("punctures=50", "repeats=1", "operations=2")


def values(record):
    return {name: metric["value"] for name, metric in record["metrics"].items()}


def table(name):
    with open(f"results/local/report/tables/{name}.csv") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("construction", ["thesis", "compact", "broadcast"])
def test_threads_ranks_tables_and_the_key_store_change_no_byte(construction):
    point = ("bfe", f"construction={construction}", *SMALL, "trials=0")
    plain = one(*point)
    assert plain["digests"].keys() == {"public_key", "secret_key", "ciphertext"}
    for settings in (["threads=2", "tables=false"], ["ranks=3", "key_store=file"], ["ranks=2", "backend=portable"]):
        other = one(*point, *settings, "oversubscribe=true")
        assert (other["digests"], other["output"]) == (plain["digests"], plain["output"])
    assert ("stronger assumption" in plain["security"]["note"]) == (construction == "broadcast")


def test_ranks_that_share_the_slots_in_several_rounds_change_no_byte():
    """The rounds follow from the estimate, which gives four without lanes, and only one on IFMA."""
    point = ("bfe", "punctures=160", "trials=0", "operations=1", "repeats=1", "oversubscribe=true")
    assert one(*point, "ranks=3", "backend=portable")["digests"] == one(*point)["digests"]


@pytest.mark.parametrize("leaves", ["tree", "flat"])
def test_threads_change_no_leaf(leaves):
    point = ("tbbfe", f"leaves={leaves}", *SMALL, "intervals=1000", "interval=777")
    assert one(*point)["digests"] == one(*point, "threads=2", "oversubscribe=true", "key_store=file")["digests"]


def test_a_digest_covers_records_beyond_its_first_window():
    record = one("bfe", "construction=broadcast", "curve=bn-254", "filter_bits=140000", "repeats=1", "--keep", ".")
    key = Path("secret_key").read_bytes()
    header = len(key) - 32 * 140000
    hashes = b"".join(hashlib.sha256(key[at : at + 32]).digest() for at in range(header, len(key), 32))
    assert record["digests"]["secret_key"] == hashlib.sha256(key[:header] + hashes).hexdigest()


@pytest.mark.parametrize(
    ("curve", "point_bytes"),
    [
        ("bls-381", 48),
        ("bn-254", 32),
        ("bn-382", 48),
        ("bn-446", 56),
        ("bls-446", 56),
        pytest.param("bn-638", 80, marks=pytest.mark.full),  # it builds a driver of its own
    ],
)
def test_sizes_on_every_curve(curve, point_bytes):
    record = one("bfe", "construction=compact", f"curve={curve}", *SMALL, "key_store=file", "--scratch", ".")
    sizes = values(record)
    assert 0 < sizes["secret_key"] - point_bytes * record["derived"]["filter_bits"] < 64
    assert sizes["ciphertext"] == 25 + 2 * point_bytes + 10 * 16
    assert not list(Path().iterdir())
    assert ("mcl" in record["provenance"]["libraries"]) == (curve != "bn-638")
    assert one("pairing-group", f"curve={curve}", "repeats=1")["output"] == "bilinear"


def test_the_largest_keys_of_the_thesis_are_within_their_budgets():
    output = cryptosweep("run", "bfe:table-4.4", "bfe:figure-4.2", "bfe:figure-4.6", "--dry-run").stdout
    assert "Estimated cost" in output
    assert "over the budget" not in output


def test_the_failure_rate_follows_the_prediction():
    record = one("bfe", "construction=broadcast", "punctures=4000", "false_positive=0.05", "repeats=1")
    filling = record["series"]["filling"]
    assert filling["punctures"] == list(range(1000, 8001, 1000))
    for measured, predicted in zip(filling["measured"], filling["predicted"], strict=True):
        assert measured == pytest.approx(predicted, abs=0.05 * predicted + 4 * math.sqrt(predicted / 50000))
    assert values(record)["predicted_failure_rate"] == pytest.approx(0.05, rel=0.01)


def test_a_full_key_refuses_and_the_point_is_still_right():
    record = one("bfe", "construction=broadcast", "punctures=1", "operations=30", "repeats=1")
    assert len(record["metrics"]["decrypt"]["samples"]) < 30
    metrics = one("tls13-bfe", "construction=broadcast", "punctures=1", "repeats=30")["metrics"]
    assert 0 < metrics["fallbacks"]["value"] == 30 - len(metrics["first_byte"]["samples"])


@pytest.mark.skipif(not Path("/dev/shm").is_dir(), reason="needs a file system in memory")
def test_a_sync_in_memory_is_no_metric_and_the_times_say_so():
    record = one("tls13-bfe", "construction=broadcast", "repeats=1", "--scratch", "/dev/shm")
    assert "sync" not in record["metrics"]
    assert "no sync" in cell_of(typed(record), "first_byte").notes[0]


def test_broadcast_loses_strength_as_its_filter_grows():
    point = ("bfe", "repeats=1", "operations=1", "trials=0", "filter_bits=2^15")
    assert [one(*point, f"construction={each}")["security"]["bits"] for each in ("compact", "broadcast")] == [126, 120]


@pytest.mark.parametrize(
    ("point", "bits", "notion", "assumption"),
    [
        ("bfe curve=bn-446 trials=0", 128, "adaptive", "BDH"),
        ("bfe curve=bn-254 construction=broadcast trials=0", 100, "adaptive", "GDDHE"),
        ("tbbfe curve=bls-446", 128, "selective", "wBDHI"),
        ("tbbfe", 125, "selective", "wBDHI"),
        ("tls13-bfe curve=bls-446 construction=compact", 125.8, "adaptive", "BDH, ECDH, ECDSA"),
        ("tls13-bfe construction=broadcast", 123, "adaptive", "GDDHE, ECDH, ECDSA"),
    ],
)
def test_the_bits_are_the_least_of_all_limits(point, bits, notion, assumption):
    label = one(*point.split(), "filter_bits=256", "repeats=1")["security"]
    assert (label["bits"], label["notion"], label["assumption"]) == (bits, notion, assumption)
    assert (label["keys"], label["post_quantum"], label["standing"]) == ("public", False, "sound")


@pytest.mark.parametrize(
    ("experiment", "true_of_stored"),
    [
        ("bfe", {115: 115, 117: 117, 120: 120, 123: 123, 126: 126, 132: 128}),
        ("tbbfe", {123: 123, 125: 125, 126: 126, 132: 128}),
        ("tls13", {128: 125.8}),
        ("tls13-bfe", {120: 120, 126: 125.8}),
    ],
)
def test_a_reference_record_is_shown_with_its_true_bits(experiment, true_of_stored):
    assert {(record.security.bits, security_of(record).bits) for record in stored(experiment)} == true_of_stored.items()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("bfe filter_bits=5", "too small"),
        ("bfe filter_bits=500 punctures=7", "no effect"),
        ("tbbfe intervals=4 interval=4", "below intervals"),
        ("tbbfe ranks=2", "ranks"),
        ("bfe-parameters filter_bits=2^36 intervals=2^32", "levels"),
        ("tls13 ping=-1", "ping"),
    ],
)
def test_bad_input(words, cause):
    assert cause in refusal("one", *words.split())


def flights_before_the_response(record):
    trace = record["series"]["trace"]
    sent = list(zip(trace["sender"], trace["message"], strict=True))
    senders = [sender for sender, _ in sent[: sent.index(("server", "application-data")) + 1]]
    return sum(sender != before for sender, before in zip(senders, [None, *senders], strict=False))


def test_early_data_saves_a_round_trip():
    full, resumed = (one("tls13", f"handshake={kind}", "ping=20", "repeats=1") for kind in ("full", "resumed"))
    early = one("tls13-bfe", "construction=broadcast", "ping=20", "repeats=1")
    assert list(map(flights_before_the_response, (full, resumed, early))) == [4, 4, 2]
    assert ["certificate" in each["series"]["trace"]["message"] for each in (full, resumed, early)] == [
        True,
        False,
        False,
    ]
    assert "BFE public key is what authenticates the server" in early["security"]["note"]
    assert values(early)["first_byte"] > 0.02 + sum(
        values(early).get(part, 0) for part in ("encrypt", "decrypt", "sync")
    )


def test_the_break_even_ping_lies_between_two_measured_ones():
    record = one("tls13", "repeats=1")

    def lagging(seconds):
        full = record["metrics"]["first_byte"] | {"value": 1}
        return typed(record | {"metrics": {"first_byte": full | {"value": 1 + seconds}, "full_first_byte": full}})

    crossing = plot_script("bfe").crossing
    assert crossing({0: lagging(0.008), 5: lagging(0.003), 10: lagging(-0.002)}).value == pytest.approx(8)
    assert "do not enclose" in crossing({0: lagging(0.008), 5: lagging(0.003)}).missing


def test_the_count_tables_and_traces_are_regenerated():
    assert len(BFE.items) == 21
    assert formula_value("5n/2 + sum(i=1..l) 2^i (l - i + 1)", {"n": 8, "l": 2}) == 28
    cryptosweep("run", "bfe:table-4.2", "bfe:table-4.8", "bfe:table-5.1")
    for row in table("bfe-table-4.2") + table("bfe-table-4.8"):
        assert row["count ours"] == (row["count published"] if row["language"] == "C" else "")
    lengths = {row["packet"]: row["packet length (B) ours"] for row in table("bfe-table-5.1")}
    assert (len(lengths), lengths["3"]) == (7, "72")


def test_no_other_thread_count_stands_in_for_a_row_of_the_thread_table():
    record = one("bfe", *SMALL, "trials=0")
    record["params"] |= {"punctures": 50000, "operations": None, "threads": 2}
    records = Records({record["id"]: typed(record)})

    def cells(item):
        return item_section(BFE, BFE.items[item], plot_script("bfe").layout_of(BFE.items[item]), records).table.cells()

    assert all(cell.value is None for cell in cells("table-4.6"))
    assert any(cell.value is not None for cell in cells("table-4.4"))


def test_a_key_that_the_budget_cannot_hold_is_skipped_at_once():
    output = cryptosweep("run", sweep_of({"punctures": "2^30"}, experiment="bfe"), "--dry-run").stdout
    assert "over the budget" in output


def test_the_memory_estimate_counts_the_three_tables_of_flat_leaves():
    """With lanes, each takes 67 MB from about 250,000 slots on."""
    point = point_from_words(["tbbfe", "leaves=flat", "filter_bits=3e5"], {})
    assert driver.Driver.on_host("bfe", "conda").estimate([point])[0].memory > 3 * 67e6 + 3e5 * 96


def test_trials_that_take_a_third_of_the_default_budget_are_not_skipped():
    """A trial was measured at about 0.5 microseconds, and there are eight steps."""
    point = point_from_words(["bfe", "construction=broadcast", "trials=5e7"], {})
    assert 200 < driver.Driver.on_host("bfe", "conda").estimate([point])[0].seconds < 600
