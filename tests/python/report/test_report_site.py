"""The site's pages, links and sizes, whatever the store holds."""

import html
import re

import pytest
from msgspec.structs import replace
from report_support import broken_links, made_up, measured_on, point, site_of, with_size, with_time

from cryptosweep.analysis.cells import cell_of
from cryptosweep.report import page, page_tables
from cryptosweep.report.sections import Chapter, Section
from cryptosweep.report.sources import Source
from cryptosweep.report.tables import Table, condensed

TAG = '<script>alert("x")</script><#nowhere><!--break--> id="forged"'


def records_of(count, experiment="ipfe-ddh-ec"):
    first = made_up(point("ipfe-ddh-ec"), encrypt=1.0, decrypt=2.0)
    return [
        replace(first, id=f"{experiment}{n:012x}", experiment=experiment, params=first.params | {"length": n + 1})
        for n in range(count)
    ]


def section_with(records, name="costs", title="Costs"):
    table = Table(["scheme", "row"])
    for row, record in enumerate(records):
        for metric in record.metrics or ["encrypt"]:
            table.put([title, str(row)], metric, cell_of(record, metric))
    return Section(name, title, "A caption.", condensed(table))


def sweep_with(sections, records, name="mine", title="mine"):
    return Chapter(f"sweep-{name}", title, "", sections, kind="sweep", point_ids=frozenset(each.id for each in records))


def pages_of(out):
    """Which are all small enough, and whose links to each other all arrive."""
    assert [link for link in broken_links(out) if ".html" in link or link.startswith("#")] == []
    assert max(path.stat().st_size for path in out.rglob("*.html")) <= 1_000_000
    return {str(path.relative_to(out)): path.read_text() for path in out.rglob("*.html")}


def navigation_of(text):
    return re.search(r'<nav class="site".*?</nav>', text, re.S)[0]


def entry_behind(text, number, pages):
    """That of the record to which the number links."""
    file, anchor = re.search(rf'<a href="(?:\.\./)?([^"#]+)#([^"]+)">{re.escape(number)}</a>', text).groups()
    return html.unescape(pages[file].partition(f'<article id="{anchor}">')[2].partition("</article>")[0])


def test_each_part_has_a_page_with_the_same_navigation_which_marks_it():
    records = records_of(3)
    own = [section_with(records, f"costs{n}", f"Costs {n}") for n in range(3)]
    chapters = [
        sweep_with(own, records),
        Chapter("peers", "Beside the peers", "", [section_with(records, "peers-ratios")], kind="peers"),
        Chapter("choose", "Which scheme", "", [section_with(records, "choose-any")], kind="choose"),
        Chapter("points", "All", "", [section_with(records, "experiment-ipfe-ddh-ec", "ipfe-ddh-ec")], kind="points"),
    ]
    source = Source("Key15", "A. Author. A title.", "https://doi.org/10.1/x", "@misc{Key15,\n}", ["ipfe-ddh-ec"])
    pages = pages_of(site_of(chapters, records, sources=[source]))
    listed = ["index.html", "sweeps/mine.html", "peers.html", "choose.html", "experiments/ipfe-ddh-ec.html"]
    listed += ["store.html", "records/index.html", "sources.html"]
    assert sorted(pages) == sorted([*listed, "records/ipfe-ddh-ec.html"])
    for path, text in pages.items():
        navigation = navigation_of(text).replace("../", "")
        assert re.findall(r'href="([^"]+)"', navigation) == [*listed, "measurements.csv"]
        assert re.findall(r'href="([^"]+)" aria-current', navigation) == [path if path in listed else listed[-2]]
        assert "<script" not in text
        assert not re.search(r'src="\w+:|url\(|<link', text)
    assert '<a href="#costs2">Costs 2</a>' in pages["sweeps/mine.html"]
    assert pages["sweeps/mine.html"].count("scheme = Costs 1") == 1
    assert "./cryptosweep one ipfe-ddh-ec length=1<" in entry_behind(pages["peers.html"], "1.00", pages)
    assert all(each in pages["sources.html"] for each in ("@misc{Key15,", source.url, 'href="sources.bib"'))


def test_a_broken_link_is_noticed():
    records = records_of(2)
    out = site_of([sweep_with([section_with(records)], records)], records)
    target = out / "records/ipfe-ddh-ec.html"
    target.write_text(target.read_text().replace(f'id="record-{records[1].id}"', ""))
    (out / "sources.html").unlink()
    assert {f"../records/ipfe-ddh-ec.html#record-{records[1].id}", "sources.html"} <= broken_links(out)


def test_a_long_table_continues_on_further_pages_with_every_row():
    records = records_of(900)
    for n in range(6):
        records = [with_size(record, f"size{n}", 7_000 + row) for row, record in enumerate(records)]
    pages = pages_of(site_of([sweep_with([section_with(records)], records)], records))
    parts = [pages[path] for path in ("sweeps/mine.html", "sweeps/mine.2.html")]
    assert 'rel="next" href="../sweeps/mine.2.html"' in parts[0]
    assert 'rel="prev" href="../sweeps/mine.html"' in parts[1]
    shown = "".join(text for path, text in pages.items() if path.startswith("sweeps/"))
    assert set(re.findall(r'scope="row"[^>]*>(\d+)<', shown)) == set(map(str, range(900)))
    assert "records/ipfe-ddh-ec.2.html" in pages


def labels_of(keys, rows):
    """Of the first band, with its headings, and the page."""
    (record,) = records_of(1)
    table = Table(keys)
    for row in rows:
        table.put(row, "encrypt", cell_of(record, "encrypt"))
    text = pages_of(site_of([sweep_with([Section("s", "S", "", table)], [record])], [record]))["sweeps/mine.html"]
    lines = re.findall(r"<tr>.*?</tr>", text.partition("</table>")[0], re.S)
    return [re.findall(r'class="label[^>]*>([^<]*)', line) for line in lines], text


def test_wide_keys_leave_those_that_tell_the_rows_apart_as_labels():
    wide = "a-word-of-20-letters"
    labels, text = labels_of(["a", "b", "c", "d", "n"], [[wide, wide, wide, "only here", n] for n in "12"])
    assert labels == [["a", "b", "n"], [wide, wide, "1"], [wide, wide, "2"]]
    assert text.count(">only here</td>") == 2


def test_keys_that_are_all_needed_make_one_label_of_what_is_unusual():
    keys = [f"parameter{n}" for n in range(6)]
    rows = [["1"] * 6, *(["1"] * n + [value] + ["1"] * (5 - n) for n, value in enumerate(["", *"23456"]))]
    labels, text = labels_of(keys, rows)
    usual = ", ".join(f"{key}=1" for key in keys)
    assert labels[:4] == [["parameters"], [usual], ["parameter0=unset"], ["parameter1=2"]]
    assert f"Unless a row says otherwise: {usual}." in text


def test_a_lone_row_without_keys_has_no_label():
    assert labels_of([], [[]])[0] == [[], []]


def test_a_large_store_has_entries_for_the_records_of_the_rows_that_are_shown(monkeypatch):
    monkeypatch.setattr(page, "_MAX_RECORDS_ALL_SHOWN", 100)
    monkeypatch.setattr(page_tables, "_ROWS_OF_A_REPORT", 60)
    records = records_of(300)
    pages = pages_of(site_of([sweep_with([section_with(records)], records)], records))
    assert "the first 50 of 300 rows" in pages["sweeps/mine.html"]
    assert pages["records/ipfe-ddh-ec.html"].count("<article") == 51  # with the slowest, for the front page
    assert re.search(
        r'Of 300 points, these are the 51 .*"../measurements.csv"', pages["records/ipfe-ddh-ec.html"], re.S
    )


@pytest.mark.parametrize(
    "swollen",
    [
        lambda record: replace(record, params=record.params | {"x": "12345," * 200_000}),
        lambda record: replace(record, series={"curve": {"x": list(range(200_000))}}),
        lambda record: replace(record, derived={f'"{n}"': n for n in range(100_000)}),
        lambda record: with_time(record, "encrypt", samples=(0.123456789,) * 100_000),
        lambda record: replace(record, status="failed", metrics={}, reason="<&>" * 400_000),
    ],
    ids=["vector", "series", "derived", "samples", "reason"],
)
def test_a_huge_record_is_shortened_and_says_where_it_is(swollen):
    records = [swollen(*records_of(1))]
    pages = pages_of(site_of([sweep_with([section_with(records)], records)], records))
    entry = pages["records/ipfe-ddh-ec.html"]
    assert "The whole record is in <code>store/points/all.jsonl:1</code>" in entry
    command = "--like store/points/all.jsonl:1" if records[0].params.get("x") else "ipfe-ddh-ec length=1"
    assert f"./cryptosweep one {command}</pre>" in entry


def test_a_thousand_failures_on_as_many_machines_fit():
    records = [
        measured_on(replace(each, status="failed", metrics={}, reason=f"{'x' * (n + 1)} {'<' * 400}"), cpu=f"CPU {n}")
        for n, each in enumerate(records_of(1000))
    ]
    assert "sweeps/mine.2.html" in pages_of(site_of([sweep_with([section_with(records)], records)], records))


def test_the_navigation_stays_small_among_a_hundred_sweeps_and_experiments():
    own = {f"scheme{n}": records_of(1, f"scheme{n}") for n in range(100)}
    chapters = [sweep_with([section_with(each, name)], each, name, name) for name, each in own.items()]
    sections = [section_with(each, f"experiment-{name}", name) for name, each in own.items()]
    chapters.append(Chapter("points", "All", "", sections, kind="points"))
    pages = pages_of(site_of(chapters, [record for each in own.values() for record in each]))
    assert max(navigation_of(text).count("<a ") for text in pages.values()) < 10
    for folder in ("sweeps", "experiments", "records"):
        assert all(f'"../{folder}/{name}.html"' in pages[f"{folder}/index.html"] for name in own)


def test_names_that_make_one_file_name_keep_their_own_pages_and_stay_text():
    records = records_of(2)
    names = ["index", "a b", "a_b", "A_B", "long" * 100, TAG]
    chapters = [sweep_with([section_with(records, f"s{n}", name)], records, name, name) for n, name in enumerate(names)]
    pages = pages_of(site_of(chapters, records))
    assert len({path.lower() for path in pages if path.startswith("sweeps/")}) == len(names)
    assert not any("<script" in text or 'id="forged"' in text for text in pages.values())
    assert any(f"<h1>{TAG}</h1>" in html.unescape(text) for text in pages.values())


def test_a_number_from_the_history_leads_to_its_own_record():
    (earlier,) = records_of(1)
    later = measured_on(with_time(earlier, "encrypt", value=3.0), started="2021-01-01T00:00:00.000000Z")
    pages = pages_of(site_of([sweep_with([section_with([earlier, later])], [later])], [earlier, later]))
    for number, record in (("1.00", earlier), ("3.00", later)):
        entry = entry_behind(pages["sweeps/mine.html"], number, pages)
        assert record.provenance.started in entry
        assert ("not the current record" in entry) == (record is earlier)
