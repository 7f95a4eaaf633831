"""A disturbed time is marked wherever it is shown, as is whatever is worked out from it."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from report_support import contents_of, disturbed, made_up, older, point, section_of, site_of, stored, table, with_time

from cryptosweep.analysis.cells import cell_of
from cryptosweep.analysis.claims import judge
from cryptosweep.inputs import published
from cryptosweep.inputs.claims import claims_of, rows_of
from cryptosweep.model.record import Metric
from cryptosweep.report import drawing
from cryptosweep.report.chapters import script_of
from cryptosweep.report.defaults import experiment_section
from cryptosweep.report.paper_summary import summarize_paper
from cryptosweep.report.report import write_report
from cryptosweep.report.sections import Chapter


def records_behind(rows):
    """A second for each."""
    wanted = {}
    for source in (source for row in rows for source in row.sources):
        wanted.setdefault(source.point.id, (source.point, {}))[1][source.metric] = 1
    return [made_up(each, **seconds) for each, seconds in wanted.values()]


def records_of(name):
    (item,) = published.items_named(name)
    return records_behind(published.paper(item.paper).rows(item))


def test_every_form_of_a_table_marks_the_time_and_its_ratio():
    first, *rest = records_of("fife:table-5.1")
    first = with_time(first, "encrypt", quality="disturbed", interval=(0.5, 3), includes=("storing",))
    write_report(contents_of(first, *rest), Path("out"), ["fife:table-5.1"])

    rows = table("fife-table-5.1")
    marked = [(number, name) for number, row in enumerate(rows) for name in row if row[name] == "disturbed"]
    assert marked == [(0, "encrypt (ms) quality")]
    assert rows[1]["encrypt (ms) quality"] == "steady"
    latex, page = Path("out/tables/fife-table-5.1.tex").read_text(), Path("out/index.html").read_text()
    assert len(re.findall(r"\d\\textsuperscript\{d\b", latex)) == 2
    assert r"\textsuperscript{d}Disturbed" in latex
    assert len(re.findall(r'<td class="(ours|ratio)[^"]* disturbed.*?<sup>d\b', page, re.S)) == 2
    assert "interval from 500 to 3,000" in page
    assert "some times of 1 point, marked d." in page
    assert "run --rerun disturbed" in page
    assert "Disturbed: encrypt." in page
    assert all("Our encrypt includes storing" in text for text in (latex, page, rows[0]["notes"]))


def test_a_steady_store_has_no_marks():
    write_report(contents_of(*records_of("fife:table-5.1")), Path("out"), ["fife:table-5.1"])
    texts = [Path("out/index.html").read_text().partition("</style>")[2]]
    texts += [path.read_text() for path in Path("out/tables").iterdir()]
    assert not any("disturbed" in text.lower() for text in texts)


def test_a_figure_rings_the_point_and_its_bars_are_the_intervals():
    records = [made_up(point("ss", length=length), encrypt=length) for length in (1, 2, 3, 4)]
    records[0] = older(with_time(records[0], "encrypt", samples=(0.5, 1, 1.25)))
    records[1] = with_time(records[1], "encrypt", samples=(0.25, 2, 9), interval=(1.5, 2.5), quality="disturbed")
    records[2] = with_time(records[2], "encrypt", samples=(2, 4), interval=(0.5, 900), includes=("storing",))
    with drawing.drawn(experiment_section("ss", records).figure, "lncs") as figure:
        (axes,) = figure.axes
    assert axes.lines[0].get_ydata().reshape(-1, 3)[:, :2].tolist() == [[500, 1250], [1500, 2500], [500, 900_000]]
    assert 6000 < axes.get_ylim()[1] < 8000
    assert [line.get_xydata().tolist() for line in axes.lines if line.get_fillstyle() == "none"] == [[[2, 2000]]]
    legend = [text.get_text() for text in figure.texts]
    assert legend == [
        "ss (collusion unstated)",
        "disturbed by other work",
        "Here encrypt includes storing.",
        "Bars are 95% intervals, but span the samples of older records.",
    ]


@pytest.mark.parametrize("which", [0, 1])
def test_a_speed_up_is_disturbed_by_either_time(which):
    runs = [made_up(point("gvw", threads=count), encrypt=1) for count in (1, 2)]
    runs[which] = disturbed(runs[which], "encrypt")
    _, two = script_of("choose").strong_scaling(stored(*runs)).table.rows.values()
    assert [two[title].is_disturbed for title in ("time", "speed-up", "efficiency")] == [which == 1, True, True]


def test_a_quotient_is_disturbed_by_its_divisor():
    times = [published.Source(point("ss", length=length), "encrypt") for length in (1, 2)]
    row = published.Row("table-1", "ss", "", {}, "slowdown", "2", "ratio", "=", "", times)
    above, below = records_behind([row])
    assert stored(above, below).beside(row).quality == "steady"
    assert stored(above, disturbed(below, "encrypt")).beside(row).quality == "disturbed"


def test_a_break_even_ping_is_disturbed_by_any_of_its_four_times():
    near = made_up(point("tls13-bfe", ping=0), first_byte=2, full_first_byte=1)
    far = made_up(point("tls13-bfe", ping=10), first_byte=2, full_first_byte=3)
    cell = script_of("bfe").crossing({0: near, 10: disturbed(far, "full_first_byte")})
    assert (cell.value, cell.is_disturbed) == (5, True)


def test_a_time_that_the_driver_worked_out_is_as_disturbed_as_its_record():
    record = made_up(point("pairing-group"), pairing=1)
    record = replace(record, metrics=record.metrics | {"estimate": Metric(2, "s", "computed")})
    assert [cell_of(each, "estimate").is_disturbed for each in (record, disturbed(record, "pairing"))] == [False, True]


def test_a_claim_and_a_headline_count_their_disturbed_values():
    claim = next(claim for claim in claims_of("fentec") if claim.rows["item"] == "table-26")
    first, *rest = records_behind(rows_of("fentec", claim)[0])
    records = [disturbed(first, "encrypt"), *rest]
    assert not judge("fentec", claim, stored(first, *rest)).ours.is_disturbed
    assert judge("fentec", claim, stored(*records)).ours.is_disturbed
    chapter = Chapter("fentec", "", "", [section_of("fentec:table-26", *records)])
    assert {each.disturbed for each in summarize_paper(chapter, stored(*records)).headlines} == {1}

    out = site_of([chapter], records)
    page = (out / "papers/fentec.html").read_text()
    assert re.search(rf"</a><sup>d</sup>\s*<div[^>]*>[^<]*1 of {len(records)} values disturbed", page)
    assert re.search(r"<sup>c,d</sup></span></td>\s*<td[^>]*>[^<]*of which 1 disturbed", page)
    assert re.search(
        r'fails"><a href="papers/fentec.html#fentec-table-26">[^<]*</a><sup>d', (out / "index.html").read_text()
    )
