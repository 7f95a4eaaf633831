"""The front page, the views across papers, errata, links and LaTeX."""

import fnmatch
import html
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from msgspec.structs import replace
from report_support import contents_of, made_up, measured_on, point, section_of, stored, with_size
from support import ROOT, cryptosweep

from cryptosweep.analysis.cells import SCALES, Cell
from cryptosweep.inputs import published
from cryptosweep.inputs.budgets import parse_budget_flags
from cryptosweep.inputs.targets import read_points
from cryptosweep.inputs.words import point_from_words
from cryptosweep.model.budget import Budget
from cryptosweep.report import front_page
from cryptosweep.report.chapters import script_of
from cryptosweep.report.defaults import experiment_section
from cryptosweep.report.errata import errata, errata_of
from cryptosweep.report.figures import MAX_SERIES
from cryptosweep.report.record_pages import command_of
from cryptosweep.report.report import write_report
from cryptosweep.report.sections import Chapter
from cryptosweep.report.table_files import write_table_files
from cryptosweep.report.tables import TEXT, Footnotes, Table
from cryptosweep.store.labels import corrected
from cryptosweep.store.store import Store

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
    steps = {"encrypt": 1, "decrypt": 2}
    section = choose.inner_products(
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


def test_lattice_decryption_includes_the_evaluation():
    lattice = made_up(
        point("kpabe", attributes=4, security=128, gadget_base="auto", assignment="costliest"), eval_ct=3, decrypt=1
    )
    section = choose.attribute_based(stored(lattice, made_up(point("gpsw", attributes=4), decrypt=1)))
    cell = section.table.rows["4", "lattice, NAND tree", "127"]["decrypt"]
    assert (cell.value, cell.basis) == (4000, "computed")


def test_beyond_has_the_points_of_every_view():
    records = [made_up(each, encrypt=1) for each in read_points(["beyond"], [], {})]
    for record in records:
        if record.params.get("policy"):
            record.derived["attributes"] = record.params["policy"].count("x")
    for view in (choose.inner_products, choose.attribute_based):
        schemes = [scheme for size, scheme, _ in view(stored(*records)).table.rows]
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


def test_a_sweep_over_words_gets_a_plot():
    records = [made_up(point("ss", cipher=cipher), encrypt=1) for cipher in ("aes128", "x25519")]
    (panel,) = experiment_section("ss", records).figure
    assert (panel.categories, panel.y_label) == (["aes128", "x25519"], "encrypt (ms)")


def plotted(records):
    (panel,) = experiment_section(records[0].experiment, records).figure
    return panel, sorted(cell.records[0].id for points in panel.series.values() for _, cell in points)


@pytest.mark.parametrize(
    "points",
    [
        [{"length": 1}, {"length": 2}, {"length": 3, "cipher": "aes256"}],
        [{"length": length, "seed": seed} for length in (1, 2) for seed in range(20)],
        [{"length": length, "seed": length % 2, "cipher": f"cipher {length}"} for length in range(1, 30)],
        [{"cipher": f"cipher {number}"} for number in range(30)],
    ],
)
def test_a_default_figure_has_every_point(points):
    records = [made_up(point("ss", **values), encrypt=1) for values in points]
    panel, ids = plotted(records)
    assert ids == sorted(record.id for record in records)
    assert len(panel.series) <= MAX_SERIES


def test_the_default_figures_of_the_reference_run_have_every_point():
    records = [corrected(record) for record in Store(ROOT / "results" / "reference").read().records.values()]
    for name in ("gvw", "gvw-cover", "program-sizes", "circuit-block"):
        own = [record for record in records if record.experiment == name]
        panel = experiment_section(name, own).figure[0]
        assert sum(map(len, panel.series.values())) == sum(record.status == "ok" for record in own)


def test_the_papers_tree_is_not_shown_as_a_conjunction():
    tree = made_up(point("kpabe", attributes=50, security=128, gadget_base="auto"), encrypt=1)
    others = [made_up(point(name, attributes=50), encrypt=1) for name in ("gpsw", "fame")]
    rows = choose.attribute_based(stored(tree, *others)).table.rows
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


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex with booktabs")
def test_every_latex_table_compiles():
    cryptosweep("report", ROOT / "results" / "reference", "--out", "out")
    odd = Table(["[label]"])
    for text in (
        "".join(map(chr, range(1, 120))),
        "[x] \\input{x} ^^5c é 字 {|}~",
        "* --- ``",
        "1," * 10**5,
        *map(str, range(5000)),
    ):
        odd.put([text], "50% & $more_", Cell("B", 1, "measured", notes=(text[:100].strip("0123456789") or "#",)))
    write_table_files(odd, Path("out/tables"), "odd")
    tables = "".join(rf"\input{{{path}}}\clearpage" + "\n" for path in sorted(Path("out/tables").glob("*.tex")))
    Path("all.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all"], capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]
