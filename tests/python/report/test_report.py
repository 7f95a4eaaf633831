import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from report_support import broken_links, contents_of, made_up, point, section_of, stored, table
from support import ROOT, cryptosweep

from cryptosweep.analysis.cells import cell_of
from cryptosweep.analysis.formulas import formula_value
from cryptosweep.families import load_script
from cryptosweep.inputs import published
from cryptosweep.report.chapters import SCRIPTS, origin_of
from cryptosweep.report.report import write_report
from cryptosweep.store.store import Store

FIFE = published.paper("fife")
REFERENCE = ROOT / "results" / "reference"
MORE_SCHEMES = ROOT / "results" / "reference-more-schemes"
#: Their points of controlled FE and of MNIST are in that second store.
LATER_ITEMS = {"fife:table-5.17", "fentec:table-22"}


@pytest.fixture(scope="module")
def reference():
    return Store(REFERENCE).read()


@pytest.mark.parametrize("name", published.paper_names())
def test_every_published_row_is_shown_and_is_joined_or_declared_quoted(name):
    paper = published.paper(name)
    shown = {place for item in paper.items.values() for place in item.places}
    assert shown | paper.mapping.text.keys() >= paper.printed.keys()
    assert paper.items.keys() >= set(paper.mapping.text.values())
    for row in paper.rows_printed_in(list(paper.printed)):
        assert bool(row.quoted) != bool(row.sources)
        assert all(source.metric in source.point.experiment.metrics for source in row.sources), row


def test_nothing_of_the_fife_thesis_is_only_quoted():
    assert len(FIFE.items) == 46
    assert {row.scheme for row in FIFE.rows_printed_in(list(FIFE.printed)) if row.quoted} == set()


def test_the_computed_tables_come_out_as_the_thesis_prints_them(drivers):
    items = ["fife:table-4.*", "fife:table-[AB].*", "fife:table-5.9", "fife:table-5.10"]
    cryptosweep("run", *items, "--out", "store")
    Path("store/report").rename("out")
    appendices = [name for name in FIFE.items if name[6] in "AB"]
    rows = [row for name in appendices for row in table(f"fife-{name}")]
    assert len(rows) == 688
    for row in rows:
        size = "t" if "N" in row else "v"
        assert row[f"{size} ours"] == row[f"{size} published"]
        assert float(row["security bits ours"]) == pytest.approx(float(row["security bits published"]), abs=1e-6)
        assert float(row["exact security (bits) ours"]) >= float(row["security bits ours"]) - 1e-9
    for row in table("fife-table-4.2") + table("fife-table-4.3"):
        for column in ("gates", "non-XOR gates"):
            ours, printed = int(row[f"{column} ours"]), int(row[f"{column} published"])
            assert 0.7 * printed < ours <= printed if "upper bound" in row["notes"] else ours == printed
    for row in table("fife-table-5.9"):
        assert all(float(row[f"N for {bits} bits ratio"]) > 1 for bits in (20, 40, 80))


def test_a_cell_has_the_papers_unit_and_the_ratio():
    rows = section_of("fife:table-5.1", made_up(point("ss"), encrypt=0.002)).table.rows
    cell = rows[("aes128",)]["encrypt"]
    assert (cell.unit, cell.basis, cell.published) == ("ms", "measured", "4.927")
    assert (cell.value, cell.ratio) == pytest.approx((2, 4.927 / 2))
    assert rows[("aes256",)]["encrypt"].missing == "not run"


def test_another_encoding_never_stands_in_and_other_settings_are_noted():
    def cell_at(**values):
        record = made_up(point("ss", **values), encrypt=1)
        return section_of("fife:table-5.1", record).table.rows[("aes128",)]["encrypt"]

    assert cell_at(encoding="affine").value is None
    cell = cell_at(backend="portable")
    assert cell.notes == ("Ours was run with backend=portable.",)


def test_a_time_carries_its_familys_caveat():
    record = made_up(point("bfe"), puncture=1)
    assert cell_of(record, "puncture").notes == ()
    assert "no sync" in cell_of(replace(record, derived={"scratch_is_memory": 1}), "puncture").notes[0]


def test_ratios_and_extrapolations_are_not_called_measured(reference):
    plain = reference.records[point("gvw-instance", length=1, encoding="garbled-thesis").id]
    masked = reference.records[point("gvw-instance", length=1, encoding="garbled-thesis", S=24, v=12).id]
    cell = section_of("fife:table-5.13", plain, masked).table.rows[("2",)]["length 1, 20 bits"]
    sizes = [record.metrics["instance_ciphertext"].value for record in (masked, plain)]
    assert (cell.value, cell.basis) == (sizes[0] / sizes[1], "computed")
    assert cell.ratio == pytest.approx(1, abs=0.1)

    (row,) = FIFE.rows_in_text(FIFE.items["table-5.1"])
    small = reference.records[row.sources[0].point.id]
    assert small.metrics["master_secret_key_count"].value == 52
    cell = stored(small).beside(row)
    assert (cell.basis, cell.value) == ("extrapolated", pytest.approx(small.metrics["setup"].value / 52 * 80000))


def test_a_missing_cell_gives_its_reason():
    reason = "an estimated 9 s is over the budget of 0.001 s"
    points = published.points_of(FIFE.items["table-5.17"])
    contents = contents_of(*(replace(made_up(each), status="skipped", reason=reason) for each in points))
    write_report(contents, Path("out"), ["fife:table-5.17"])
    row = table("fife-table-5.17")[-1]
    assert (row["SS encrypt (s) ours"], row["SS ciphertext (KB) published"]) == ("", "422000")
    assert "over the budget" in row["notes"]
    page = Path("out/index.html").read_text()
    assert "Naveed" in page
    assert "runs it, given a larger <code>--budget</code>" in page


def test_formulas():
    assert formula_value("e(29n^2 + 24n + 3)", {"n": 13, "e": 10}) == 52160
    assert formula_value("5n^2 + nc", {"n": 3, "c": 2}) == 51


def test_the_command_joins_stores_and_takes_flags_among_them():
    contents_of(made_up(point("ss", cipher="rsa2048"), encrypt=2))
    contents_of(made_up(point("ss"), encrypt=1), folder="other")
    done = cryptosweep("report", "store", "--item", "fife:table-5.1", "other", "--item", "fife:table-5.2")
    assert done.stdout == "Report: store/report/index.html\n"
    encrypt = {row["cipher"]: row["encrypt (ms) ours"] for row in table("fife-table-5.1", "store/report")}
    assert (encrypt["aes128"], encrypt["rsa2048"]) == ("1000.0", "2000.0")
    assert table("fife-table-5.2", "store/report")


def test_the_records_of_the_further_schemes_fill_their_sections_and_items():
    contents = Store(MORE_SCHEMES).read()
    assert not contents.damaged
    assert {record.status for record in contents.records.values()} == {"ok"}
    records = stored(*contents.records.values())
    for script in SCRIPTS.glob("*_*.py"):
        assert all(section.table.rows for section in load_script(script).own_sections(records)), script.name
    assert all(cell.value for cell in section_of("fife:table-5.17", *contents.records.values()).table.cells())


def test_the_reference_results_give_every_item(reference):
    assert not reference.damaged
    for record in reference.records.values():
        reason = record.reason or ""
        is_too_long = record.params.get("lambda") == 80 and "over the budget" in reason
        lacks = record.params.get("curve") == "bn-638" or "cores" in reason or is_too_long
        assert record.status == ("skipped" if lacks else "ok")
    cryptosweep("report", REFERENCE, "--out", "out")
    papers = "".join(path.read_text() for path in Path("out/papers").iterdir())
    states = re.findall(r'<h2 id="\w+-(?:table|figure)-[^"]+" class="(\w+)"', papers)
    assert len(states) == sum(len(published.paper(name).items) for name in published.paper_names()) == 125
    assert "missing" not in states
    lacking = re.findall(r"of this is in the store; <code>\S+ run (\w+:[\w.-]+)", papers)
    assert set(lacking) <= LATER_ITEMS
    assert broken_links("out") == set()
    assert max(path.stat().st_size for path in Path("out").rglob("*.html")) <= 1_000_000
    entries = sum(path.read_text().count('<article id="record-') for path in Path("out/records").iterdir())
    assert entries == len(reference.records)
    for path in Path("out").glob("[tf]*/*"):  # the rules can name every table and figure
        assert origin_of(path.stem).chapter == path.stem.partition("-")[0].replace("experiment", "points")
