"""The front page, the views across papers, errata, links and LaTeX."""

import fnmatch
import html
import json
import re
import shlex
from pathlib import Path

import pytest
from msgspec.structs import replace
from report_support import contents_of, made_up, measured_on, older, point, section_of, stored, with_size, with_time

from cryptosweep.analysis.cells import SCALES, Cell
from cryptosweep.inputs import published
from cryptosweep.inputs.budgets import parse_budget_flags
from cryptosweep.inputs.targets import read_points
from cryptosweep.inputs.words import point_from_words
from cryptosweep.model.budget import Budget
from cryptosweep.report.chapters import own_sections, script_of
from cryptosweep.report.errata import errata, errata_of
from cryptosweep.report.paper_summary import summarize_paper
from cryptosweep.report.report import write_report
from cryptosweep.report.sections import Chapter
from cryptosweep.report.tables import TEXT
from cryptosweep.store.commands import command_of

FENTEC = published.paper("fentec")
choose = script_of("choose")


def ten_times_faster(item):
    rows = [row for row in FENTEC.rows(FENTEC.items[item]) if row.implementation == "gofe"]
    return [
        made_up(row.sources[0].point, **{row.sources[0].metric: float(row.value) * SCALES.get(row.unit, 1) / 10})
        for row in rows
    ]


def chapter_of(item, records):
    return Chapter("fentec", "", "", [section_of(f"fentec:{item}", *records)])


def summary_of(item, records):
    return summarize_paper(chapter_of(item, records), stored(*records))


def test_a_papers_summary_counts_the_shown_items_and_says_why_one_is_not_complete():
    records = ten_times_faster("table-26")

    def state():
        (only,) = summary_of("table-26", records).states
        return only.state, only.reasons

    assert state() == ("complete", [])
    records[0] = replace(records[0], status="timeout", reason="after 5 s")
    assert state() == ("partial", ["timeout: after 5 s"])
    records.clear()
    assert state() == ("missing", ["not run"])


def test_a_headline_keeps_machines_apart_and_takes_only_measured_values():
    records = ten_times_faster("table-26")
    records[0] = measured_on(records[0], cpu="another")
    records[1].metrics["encrypt"] = replace(records[1].metrics["encrypt"], basis="extrapolated")
    found = [each for each in summary_of("table-26", records).headlines if each.implementation == "gofe"]
    assert {each.our_machine: len(each.ratios) for each in found} == {"another": 1, "a CPU": len(records) - 2}
    assert [each.median for each in found] == pytest.approx([10, 10])


def test_a_headline_leaves_out_the_ratios_that_rest_on_a_guessed_dimension():
    records = ten_times_faster("table-8")
    guessed = [record for record in records if record.experiment == "ipfe-lwe"]
    assert summary_of("table-8", records).headlines
    assert any(cell.ratio for cell in chapter_of("table-8", guessed).sections[0].table.cells())
    assert summary_of("table-8", guessed).headlines == []


def test_no_headline_rests_on_our_reading_of_the_columns_of_controlled_fe():
    assert {row.scheme for row, _ in section_of("fife:table-5.17").compared} == {"ss"}


def test_every_erratum_names_places_that_exist_and_stands_beside_them():
    text = (published.PUBLISHED / "errata.md").read_text()
    assert len(errata()) == text.count("\n- ")
    for erratum in errata():
        catalogue = (published.PUBLISHED / "catalogue.csv").read_text()
        places = re.findall(rf"^{erratum.paper},([^,]+)", catalogue, re.M)
        places += re.findall(r"^[^,]+", (published.PUBLISHED / f"{erratum.paper}.csv").read_text(), re.M)
        assert all(fnmatch.filter(places, pattern) for pattern in erratum.patterns), erratum
    fife = published.paper("fife")
    touched = {name for name, item in fife.items.items() if any("4.4 times" in each for each in errata_of(fife, item))}
    assert touched == {"table-C.2", "figure-5-2"}


def test_a_family_table_of_several_experiments_keeps_totals_and_older_times_in_other_columns():
    def both(name, **seconds):
        return [with_size(made_up(point(name, tables=each), **seconds), "ciphertext", 1) for each in (False, True)]

    records = [*both("fame", encrypt=1, encrypt_total=2), *map(older, both("gpsw", encrypt=3))]
    (section,) = script_of("fentec").own_sections(stored(*records))
    cold = {
        point: {title: cell.value for title, cell in row.items() if cell.value and "cold" in title}
        for (point,), row in section.table.rows.items()
    }
    assert cold == {"fame": {"encrypt total, cold": 2000}, "gpsw": {"encrypt, cold": 3000}}


def test_of_like_records_the_one_with_the_most_samples_is_shown():
    repeated = with_time(made_up(point("fhipe", repeats=9), encrypt_total=1), "encrypt_total", samples=(1,) * 9)
    precise = with_time(made_up(point("fhipe", precision=0.02), encrypt_total=2), "encrypt_total", samples=(2,) * 30)
    for records in ([repeated, precise], [precise, repeated]):
        assert stored(*records).cell(published.Source(point("fhipe"), "encrypt_total"), "s").value == 2


def test_beyond_has_the_points_of_every_view():
    records = [made_up(each, encrypt=1, encrypt_total=1) for each in read_points(["beyond"], [], {})]
    for record in records:
        if record.params.get("policy"):
            record.derived["attributes"] = record.params["policy"].count("x")
    assert all(section.table.rows for section in choose.own_sections(stored(*records)) if section.command)
    assert {key[2] for key in choose.strong_scaling(stored(*records)).table.rows} == {"threads", "ranks"}


def test_a_speed_up_needs_one_machine_and_cores_of_its_own():
    runs = [made_up(point("gvw", threads=count), setup=1, encrypt=8 / count**0.5) for count in (1, 4, 16)]
    runs[2] = measured_on(runs[2], cpu="another")
    shared = [made_up(point("gvw", threads=count, oversubscribe=True), encrypt=1) for count in (1, 2)]
    rows = choose.strong_scaling(stored(*runs, *shared)).table.rows
    assert [key[1:] for key in rows] == [("encrypt", "threads", count) for count in ("1", "4", "16")]
    _, four, sixteen = rows.values()
    assert (four["speed-up"].value, four["efficiency"].value, sixteen["speed-up"].value) == (2, 0.5, None)


@pytest.mark.parametrize(
    ("rate", "text"),
    [(0.00049, "0.000490"), (2**-30, "9.31e-10"), (0.0, "0.000"), (0.5, "0.500"), (0.99996, "0.99996"), (1.0, "1.000")],
)
def test_a_rate_is_never_rounded_to_none_or_all(rate, text):
    assert TEXT["ours"](Cell("ratio", rate, "measured")) == text


def test_a_number_leads_to_a_command_that_repeats_its_point():
    record = with_size(made_up(point("ss", cipher="aes256")), "ciphertext", 12345)
    record = measured_on(record, budget=Budget(seconds=700))
    write_report(contents_of(record), Path("out"), ["fife:table-5.2"])
    page = Path("out/index.html").read_text()
    assert f'<a href="#record-{record.id}">12,345</a>' in page
    shown = re.search(rf'id="record-{record.id}".*?"command">(.*?)</pre>\s*<pre>(.*?)<', page, re.S)
    command, text = map(html.unescape, shown.groups())
    assert command == command_of(record)
    _, verb, *words, flag, budget = shlex.split(command)
    again = point_from_words(words, parse_budget_flags([budget]))
    assert (verb, flag, again.id, again.budget.seconds) == ("one", "--budget", record.id, 700)
    assert json.loads(text)["metrics"]["ciphertext"]["value"] == 12345


def test_work_that_is_unlike_the_published_work_is_shown_without_a_ratio():
    record = made_up(point("cfe", circuit="hamming", length=10000), precompute=1, decrypt=1)
    cells = [cell for cell in section_of("fife:table-5.17", record).table.cells() if cell.value and cell.published]
    assert sorted(cell.ratio is None for cell in cells) == [False, True, True]


def test_the_curves_of_one_scheme_stand_side_by_side_only_at_its_defaults():
    unlike = [point("fame", curve="bn-382", attributes=3), point("fame", curve="bn-446", threads=2), point("gpsw")]
    records = [made_up(each, encrypt=1) for each in (point("fame", curve="bn-638"), point("fame"), *unlike)]
    (section,) = (each for each in own_sections("fentec", stored(*records)) if each.name == "fentec-curves")
    assert list(section.table.rows) == [("fame", "bls-381"), ("fame", "bn-638")]
