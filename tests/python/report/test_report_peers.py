"""The table of ratios against the peers, from made-up records."""

import math
import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from report_support import contents_of, disturbed, made_up, measured_on, point, table, with_time, write_site_pages
from support import refusal

from cryptosweep import families
from cryptosweep.analysis.ratios import APART, comparisons_for, ratios
from cryptosweep.inputs import comparisons, targets
from cryptosweep.model.errors import BadInput
from cryptosweep.report import chapters
from cryptosweep.report.peers import peer_table
from cryptosweep.report.report import write_table
from cryptosweep.report.scope import Scope
from cryptosweep.report.text_tables import terminal_lines

OUT = Path("out")
PEERS = sorted(name for name, folder in families.family_folders().items() if folder.parent == families.PEERS)


def measured(point, seconds, **facts):
    """With that value for each of its times, and an interval of a tenth to either side."""
    times = {name: seconds for name, metric in point.experiment.metrics.items() if metric.unit == "s"}
    record = made_up(point, **times)
    for name in times:
        record = with_time(record, name, interval=(seconds / 1.1, seconds * 1.1))
    return measured_on(record, **{"run": "first", "host": "here", "libraries": {"tfhe-ntt": "9.8.7"}} | facts)


def theirs(seconds=6e-6, facts=None, **params):
    return measured(point("tfhe-ntt", **{"modulus_bits": 30} | params), seconds, **facts or {})


def ours(seconds=3e-6, facts=None, **params):
    return measured(point("our-ntt", **{"modulus_bits": 30} | params), seconds, **facts or {})


def only_ratio(*records):
    (ratio,) = ratios(records)
    return ratio


def text_of(*records):
    return "\n".join(terminal_lines(peer_table(ratios(records))))


def test_a_ratio_is_theirs_over_ours_with_the_version_of_the_record():
    ratio = only_ratio(theirs(), ours())
    assert (ratio.work, ratio.peer) == ("30-bit forward NTT, n=4096", "tfhe-ntt 9.8.7")
    assert (ratio.theirs.value, ratio.ours.value, ratio.ratio.value) == (6e-6, 3e-6, 2)
    assert (ratio.ratio.notes, ratio.ratio.quality) == ((), "steady")
    margin = 1.1 ** math.sqrt(2)
    assert ratio.ratio.spread == pytest.approx((2 / margin, 2 * margin))


def test_a_slow_sample_widens_only_the_end_that_it_leads_to():
    exact = with_time(theirs(), "forward", interval=(6e-6, 6e-6))
    assert only_ratio(exact, with_time(ours(), "forward", interval=(3e-6, 12e-6))).ratio.spread == pytest.approx(
        (0.5, 2)
    )


def test_one_sample_gives_a_ratio_and_no_interval():
    ratio = only_ratio(with_time(theirs(), "forward", interval=None), ours()).ratio
    assert (ratio.value, ratio.spread) == (2, None)


def test_each_point_meets_ours_at_the_same_parameters_and_in_order():
    found = ratios([theirs(8.0, n=16384), theirs(3.0, n=256), ours(1.0, n=256), ours(4.0, n=16384), ours(9.0, n=512)])
    assert [(each.work.split()[-1], each.ratio.value) for each in found] == [("n=256", 3), ("n=16384", 2)]


@pytest.mark.parametrize("other", [{"n": 128}, {"seed": 2}, {"backend": "portable"}, {"modulus_bits": 50}])
def test_another_point_of_ours_gives_no_ratio(other):
    ratio = only_ratio(theirs(), ours(**other))
    assert (ratio.theirs.value, ratio.ours.missing, ratio.ratio.value) == (6e-6, "not run", None)


def test_our_side_has_the_comparisons_own_parameters_and_the_peers_others():
    def fame(seconds, **params):
        return measured(point("fame", **{"attributes": 7, "curve": "bn-254", "tables": False} | params), seconds)

    others = [fame(2.0, tables=True), fame(3.0, curve="bls-381"), fame(4.0, attributes=8), fame(5.0, threads=2)]
    found = ratios([measured(point("rabe-fame", attributes=7), 30.0), *others, fame(1.0)])
    assert {each.ratio.value for each in found} == {30}
    assert found[0].work == "FAME keygen, attributes=7"
    assert [len(each.ratio.notes) for each in found] == [1, 1, 1, 2]
    assert all(note.startswith("Not alike: rabe") for note in found[-1].ratio.notes)


def test_defaults_that_differ_do_not_meet():
    covercrypt = measured(point("covercrypt"), 1.0)
    assert ratios([covercrypt, measured(point("fame", tables=False), 2.0)])[0].ratio.value is None
    assert ratios([covercrypt, measured(point("fame", tables=False, attributes=4), 2.0)])[0].ratio.value == 0.5


def test_there_is_no_ratio_across_cpu_models():
    records = theirs(facts={"cpu": "another CPU"}), ours()
    assert (only_ratio(*records).ratio.value, only_ratio(*records).ratio.spread) == (None, None)
    assert "different CPU models" in text_of(*records)
    assert "This is from build tfhe-ntt on another CPU." in text_of(*records)


@pytest.mark.parametrize("facts", [{"run": "second"}, {"host": "there"}, {"run": None}])
def test_sides_that_took_no_turns_are_marked(facts):
    assert only_ratio(theirs(facts=facts), ours()).ratio.notes == (APART,)


def test_of_records_that_differ_in_sampling_those_of_one_run_meet():
    later = {"run": "second"}
    records = (
        theirs(),
        theirs(8e-6, later, repeats=9),
        ours(2e-6, later, repeats=3),
        ours(facts={"run": "third"}, repeats=7),
    )
    assert (only_ratio(*records).ratio.value, only_ratio(*records).ratio.notes) == (4, ())


def test_a_peer_that_failed_keeps_its_row_and_gives_its_reason():
    wrong = replace(theirs(), status="wrong", reason="the result was another", metrics={})
    assert only_ratio(wrong, ours()).ratio.value is None
    assert "[1] Wrong: the result was another." in text_of(wrong, ours())


def test_ours_alone_makes_no_table():
    assert ratios([ours(), measured(point("fame"), 1.0)]) == []
    write_site_pages(contents_of(ours()), OUT)
    assert not (OUT / "peers.html").exists()
    with pytest.raises(BadInput, match="no points"):
        write_table(contents_of(), OUT, Scope(), chapters.PEER_RATIOS)


def test_the_terminal_has_both_times_the_ratio_its_interval_and_the_marks():
    header, row, legend, *notes = text_of(disturbed(theirs(), "forward"), ours(facts={"run": "second"})).splitlines()
    assert re.split("  +", header) == ["work", "peer", "unit", "theirs", "ours", "peer / ours", "low", "high"]
    assert row.split()[4:] == ["tfhe-ntt", "9.8.7", "µs", "6.00", "[d]", "3.00", "2.00", "[d,1]", "1.75", "2.29"]
    assert "above 1 ours is faster" in legend
    assert [note[:13] for note in notes] == ["[d] Disturbed", "[1] The two t"]


def test_each_form_in_the_report_leads_to_both_records():
    peer, own = disturbed(theirs(), "forward"), ours()
    contents = contents_of(peer, own)
    write_table(contents, OUT, Scope(), chapters.PEER_RATIOS)
    write_site_pages(contents, OUT)
    (row,) = table(chapters.PEER_RATIOS)
    assert (row["unit"], row["theirs record"], row["ours record"]) == ("us", peer.id, own.id)
    assert [float(row[f"{name} value"]) for name in ("theirs", "ours", "ratio")] == pytest.approx([6, 3, 2])
    assert (row["theirs quality"], row["ours quality"]) == ("disturbed", "steady")
    assert float(row["low value"]) < 2 < float(row["high value"])

    latex = (OUT / "tables/peers-ratios.tex").read_text()
    assert rf"2.00\textsuperscript{{d}} & 1.75 & 2.29 \\ % records {peer.id} {own.id}" in latex
    assert "Ours: measured" not in latex

    page = (OUT / "peers.html").read_text()
    section = page.partition('id="peers-ratios"')[2]
    links = [f"records/tfhe-ntt.html#record-{peer.id}", f"records/our-ntt.html#record-{own.id}"]
    assert re.findall(r'href="(records/[^"]+)"', section) == links * 2  # the times, and then their ratio
    assert ">peer / ours</th>" in section


def test_the_sweep_fills_every_row_of_every_peer_and_each_pair_takes_turns():
    points = {each.id: each for each in targets.read_points(["peers"], [], {})}
    found = ratios(measured(each, 1.0) for each in points.values())
    assert {each.ratio.value for each in found} == {1}
    for ratio in found:
        their_group, our_group = (points[record.id].group for record in ratio.ratio.records)
        assert their_group and their_group == our_group, ratio.work
    listed = comparisons_for(families.experiments())
    assert {each.theirs.records[0].experiment for each in found} == {each.experiment for each in listed}
    assert [name for name in PEERS if not comparisons.of_family(name)] == ["our-kernels"]


def test_an_edit_to_a_comparison_makes_the_table_again():
    path = families.PEERS / "blst/comparisons.yaml"
    assert [name for name in chapters.chapter_names() if path in chapters.sources_of(name)] == [chapters.PEERS]


MINE = """\
- peer: mine
  experiment: tfhe-ntt
  ours: our-ntt
  at: {backend: portable}
  times:
    - {metric: forward, work: "at {n}"}
"""


@pytest.fixture
def written(monkeypatch):
    def write(text, encoding="utf-8"):
        Path("comparisons.yaml").write_text(text, encoding)
        monkeypatch.setattr(comparisons, "comparisons_file", lambda _: Path("comparisons.yaml"))
        return comparisons.of_family("any")

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_files_values_are_read_as_on_the_command_line(written, encoding):
    (read,) = written(MINE.replace("backend: portable", "n: 2^10, backend: AVX2").replace("\n", "\r\n"), encoding)
    assert (read.at, read.library, read.times[0].our_metric) == ({"n": 1024, "backend": "avx2"}, "mine", "forward")


@pytest.mark.parametrize(
    ("right", "wrong", "line", "cause"),
    [
        ("ours: our-ntt", "ours: our-nnt", 3, "did you mean 'our-ntt'"),
        ("at:", "att:", 4, "unknown field `att`"),
        ("backend: portable", "n: 3", 4, "n must be from 128"),
        ("backend: portable", "bakend: avx2", 4, "did you mean 'backend'"),
        ("metric: forward", "metric: forwards", 6, "did you mean 'forward'"),
        ("metric: forward", "metric: peak_memory", 6, "is not a time"),
        ("{n}", "{length}", 6, "unknown tfhe-ntt parameter 'length'"),
    ],
)
def test_a_mistake_names_its_line(written, right, wrong, line, cause):
    with pytest.raises(BadInput, match=rf"^comparisons.yaml:{line}: .*{cause}"):
        written(MINE.replace(right, wrong))


def test_a_users_words_stay_text_and_two_rows_may_have_one_name(written):
    written(MINE.replace("at {n}", "=<b>50% & {n}").replace("backend: portable", "") * 2)
    contents = contents_of(theirs())
    write_table(contents, OUT, Scope(), chapters.PEER_RATIOS)
    write_site_pages(contents, OUT)
    works = [row["work"] for row in table(chapters.PEER_RATIOS)]
    assert works == ["'=<b>50% & 4096, modulus_bits=30", "'=<b>50% & 4096, modulus_bits=30 (2)"]
    assert r"=\textless{}b\textgreater{}50\% \& 4096" in (OUT / "tables/peers-ratios.tex").read_text()
    assert "=&lt;b&gt;50% &amp; 4096" in (OUT / "peers.html").read_text()


def test_the_default_commands_need_no_peer():
    assert PEERS and not set(PEERS) & set(families.default_families())
    for sweep in set(targets.sweep_names()) - {"peers"}:
        assert not {each.experiment.family for each in targets.read_points([sweep], [], {})} & set(PEERS), sweep


def test_a_benchmark_takes_no_peers_program():
    assert "docs/peers.md" in refusal("benchmark", "fife", "./my-peer")
