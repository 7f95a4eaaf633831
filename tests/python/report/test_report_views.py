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
from cryptosweep.report import front_page
from cryptosweep.report.chapters import own_sections, script_of
from cryptosweep.report.errata import errata, errata_of
from cryptosweep.report.record_pages import command_of
from cryptosweep.report.report import write_report
from cryptosweep.report.sections import Chapter
from cryptosweep.report.tables import TEXT, Footnotes
from cryptosweep.store.labels import corrected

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


def test_the_front_page_counts_every_item_and_says_why_one_is_not_complete():
    records = ten_times_faster("table-26")

    def state():
        states = front_page.item_states([chapter_of("table-26", records)])
        assert len(states) == 125
        assert sum(each.state == "missing" for each in states) >= 124  # those of no chapter
        return next((each.state, each.reasons) for each in states if each.anchor)

    assert state() == ("complete", [])
    records[0] = replace(records[0], status="timeout", reason="after 5 s")
    assert state() == ("partial", ["timeout: after 5 s"])
    records.clear()
    assert state() == ("missing", ["not run"])


def test_a_headline_keeps_machines_apart_and_takes_only_measured_values():
    records = ten_times_faster("table-26")
    records[0] = measured_on(records[0], cpu="another")
    records[1].metrics["encrypt"] = replace(records[1].metrics["encrypt"], basis="extrapolated")
    found = [each for each in front_page.headlines([chapter_of("table-26", records)]) if each.implementation == "gofe"]
    assert {each.our_machine: len(each.ratios) for each in found} == {"another": 1, "a CPU": len(records) - 2}
    assert [each.median for each in found] == pytest.approx([10, 10])


def test_a_headline_leaves_out_the_ratios_that_rest_on_a_guessed_dimension():
    records = ten_times_faster("table-8")
    guessed = [record for record in records if record.experiment == "ipfe-lwe"]
    assert front_page.headlines([chapter_of("table-8", records)])
    assert any(cell.ratio for cell in chapter_of("table-8", guessed).sections[0].table.cells())
    assert front_page.headlines([chapter_of("table-8", guessed)]) == []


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


def test_only_comparable_points_share_the_axes():
    steps = {"encrypt_total": 1, "decrypt_total": 2}
    section, *_ = choose.inner_products(
        stored(
            made_up(point("ss", modulus=2**31 - 1), {"keys": "secret", "collusion": 1}, **steps),
            made_up(point("ipfe-ddh-ec"), {"note": "secret-key; no two keys may collude"}, **steps),
            made_up(point("ipfe-ddh"), **steps),  # 112 bits
            made_up(point("ipfe-ring-lwe", bound=10), **steps),
            made_up(point("fhipe", threads=2), **steps),
        )
    )
    assert [key for key in section.table.rows if key[0]] == [("10", "garbled, AES", "127"), ("10", "DDH, P-256", "127")]
    assert ("garbled, AES", "127", "secret-key", "no two keys may collude", "") in section.preface.rows
    assert ("DDH, P-256", "127", "", "", "secret-key; no two keys may collude") in section.preface.rows
    assert front_page.coverage(section) == "partial"
    assert not any(Footnotes(section.table).remarks(cell) for cell in section.table.cells() if cell.records)


def test_an_older_lattice_decryption_includes_the_evaluation():
    tree = point("kpabe", attributes=4, security=128, gadget_base="auto", assignment="costliest")
    records = [made_up(tree, eval_ct=3, decrypt=1), made_up(point("gpsw", attributes=4), decrypt=1)]
    _, lattice, _ = choose.attribute_based(stored(*(corrected(older(record)) for record in records)))
    cell = lattice.table.rows["4", "lattice, NAND tree", "127"]["decrypt"]
    assert (cell.value, cell.basis) == (4000, "computed")


def drawn(section):
    return {
        panel.y_label: [cell.value for points in panel.series.values() for _, cell in points]
        for panel in section.figure
    }


def test_schemes_meet_on_their_totals_and_older_times_stand_apart_by_family():
    def sized(each, size, **seconds):
        return with_size(made_up(each, **seconds), "ciphertext", size)

    together, fife, fentec = choose.inner_products(
        stored(
            sized(point("ss", modulus=2**31 - 1), 10, encrypt=1, encrypt_total=2),
            older(sized(point("ss", modulus=2**31 - 1, encoding="affine"), 20, encrypt=3)),
            sized(point("ipfe-ddh-ec"), 30, encrypt=4, encrypt_total=5),
            older(with_time(sized(point("ipfe-ddh-ec", repeats=9), 30, encrypt=6), "encrypt", samples=(6,) * 9)),
            older(sized(point("fhipe"), 40, encrypt=7)),
        )
    )
    assert drawn(together) == {"encrypt total (ms)": [2000, 5000], "ciphertext (B)": [10, 20, 30, 40]}
    assert {cell.value for cell in together.table.cells() if cell.is_time} == {2000, 5000}
    assert (fife.name, drawn(fife)) == ("choose-inner-product-fife", {"encrypt (ms)": [3000]})
    assert (fentec.name, drawn(fentec)) == ("choose-inner-product-fentec", {"encrypt (ms)": [7000]})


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
    other = made_up(point("ipfe-ddh-ec"), encrypt_total=3)
    for records in ([repeated, precise], [precise, repeated]):
        assert drawn(choose.inner_products(stored(*records, other))[0]) == {"encrypt total (ms)": [3000, 2000]}
        assert stored(*records).cell(published.Source(point("fhipe"), "encrypt_total"), "s").value == 2


def test_beyond_has_the_points_of_every_view():
    records = [made_up(each, encrypt=1) for each in read_points(["beyond"], [], {})]
    for record in records:
        if record.params.get("policy"):
            record.derived["attributes"] = record.params["policy"].count("x")
    for view in (choose.inner_products, choose.attribute_based):
        schemes = [scheme for size, scheme, _ in view(stored(*records))[0].table.rows]
        assert all(schemes.count(scheme) > 1 for scheme in schemes)
    assert {key[2] for key in choose.strong_scaling(stored(*records)).table.rows} == {"threads", "ranks"}


def test_a_speed_up_needs_one_machine_and_cores_of_its_own():
    runs = [made_up(point("gvw", threads=count), setup=1, encrypt=8 / count**0.5) for count in (1, 4, 16)]
    runs[2] = measured_on(runs[2], cpu="another")
    shared = [made_up(point("gvw", threads=count, oversubscribe=True), encrypt=1) for count in (1, 2)]
    rows = choose.strong_scaling(stored(*runs, *shared)).table.rows
    assert [key[1:] for key in rows] == [("encrypt", "threads", count) for count in ("1", "4", "16")]
    _, four, sixteen = rows.values()
    assert (four["speed-up"].value, four["efficiency"].value, sixteen["speed-up"].value) == (2, 0.5, None)


def test_the_papers_tree_is_not_shown_as_a_conjunction():
    tree = made_up(point("kpabe", attributes=50, security=128, gadget_base="auto"), encrypt=1)
    others = [made_up(point(name, attributes=50), encrypt=1) for name in ("gpsw", "fame")]
    rows = choose.attribute_based(stored(tree, *others))[0].table.rows
    assert [scheme for size, scheme, _ in rows if size] == ["GPSW, AND", "FAME, AND"]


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
