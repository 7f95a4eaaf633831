"""The report as the workflow's rules make it: by name, piece by piece, and side by side in one folder."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from report_support import contents_of, files_in, made_up, point, table
from support import ROOT

from cryptosweep.inputs import published
from cryptosweep.model.errors import BadInput
from cryptosweep.report import chapters
from cryptosweep.report.outputs import MANIFEST, report_folder
from cryptosweep.report.report import write_chapter, write_figure, write_pages, write_report, write_table
from cryptosweep.report.scope import Scope, site_scope
from cryptosweep.store.sweep_list import SweepList
from cryptosweep.store.table import write_measurements

OUT = Path("out")
NO_PAPER = Scope()


def lengths(*values, folder="store"):
    return contents_of(*(made_up(point("ss", length=each), encrypt=each) for each in values), folder=folder)


def written(folder=OUT):
    return sorted(files_in(folder).keys() - {MANIFEST})


def table_of(contents):
    write_measurements(Path("table.csv"), contents)
    return Path("table.csv")


@pytest.mark.parametrize("paper", published.paper_names())
def test_an_empty_store_gives_exactly_the_files_that_a_papers_rule_names(sketches, paper):
    scope = site_scope(contents_of(), SweepList(), [f"{paper}:*"])
    named = [file for item in scope.papers[paper].items for file in chapters.files_of(item)]
    assert write_chapter(contents_of(), OUT, scope, paper, 1) == written() == sorted(named)


def test_an_items_figure_is_drawn_even_from_an_empty_store():
    (item,) = published.items_named("fivegen:figure-5.1")
    write_report(contents_of(), OUT, [item.name])
    assert written() == sorted([*chapters.files_of(item), "index.html", "measurements.csv", "sources.bib"])
    assert "tables/fivegen-figure-5.1-text.tex" in written()
    assert (OUT / "figures/fivegen-figure-5.1.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("name", "chapter", "targets"),
    [
        ("fife-table-5.11", "fife", ["fife:table-5.11"]),
        ("fife-table-5.12-text", "fife", ["fife:table-5.12"]),
        ("kpabe-figure-3", "kpabe", ["kpabe:figure-3"]),
        ("fife-encodings", "fife", ["beyond"]),
        ("bfe-first-byte", "bfe", ["bfe"]),
        ("choose-abe-terms", "choose", ["beyond"]),
        ("experiment-ss", "points", []),
    ],
)
def test_a_name_leads_to_its_chapter_and_targets(name, chapter, targets):
    origin = chapters.origin_of(name)
    assert (origin.chapter, origin.targets) == (chapter, targets)


@pytest.mark.parametrize(
    ("name", "meant"),
    [("fife-tabel-5.11", "fife-table-5.11"), ("fife-table-c.1", "fife-table-C.1"), ("experiment-sss", "experiment-ss")],
)
def test_an_unknown_name_is_refused_with_the_nearest(name, meant):
    with pytest.raises(BadInput, match=f"did you mean '{meant}'"):
        chapters.origin_of(name)


def test_a_papers_files_are_sources_of_its_own_chapter_and_of_the_page():
    for file in ("scripts/plot/fife.py", "config/published/fife.yaml", "config/published/fife.csv"):
        assert [name for name in chapters.chapter_names() if ROOT / file in chapters.sources_of(name)] == ["fife"]
        assert ROOT / file in chapters.page_sources(["fife"])
        assert ROOT / file not in chapters.page_sources(["bfe"])
    assert {ROOT / "config/claims/fife.yaml", chapters.TEMPLATES / "index.html"} <= set(chapters.page_sources(["fife"]))


def test_naming_and_writing_a_table_import_nothing_heavy():
    lengths(1, 2)
    program = """
import sys
from pathlib import Path
from cryptosweep.report import chapters, report, scope
from cryptosweep.store.store import Store

for name in ("fife-table-5.11", "experiment-ss"):
    report.write_table(Store(Path("store")).read(), Path("out"), scope.Scope(), name)
for chapter in chapters.chapter_names():
    chapters.sources_of(chapter), list(chapters.origins_in(chapter))
print(*{"matplotlib", "pandas", "jinja2"} & sys.modules.keys())
"""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "src")}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment, text=True) == "\n"
    assert written() == chapters.table_files("experiment-ss") + chapters.table_files("fife-table-5.11")


def test_the_pieces_make_the_same_report_as_the_whole(sketches):
    contents = lengths(1, 2, 10)
    scope = site_scope(contents, SweepList(), ["fife:table-5.12"], ["kpabe"])
    write_report(contents, Path("whole"), ["fife:table-5.12"], ["kpabe"])
    for chapter in ("points", "fife", "kpabe"):
        write_chapter(contents, OUT, scope, chapter, 1)
    write_pages(contents, OUT, scope, table_of(contents))
    write_table(contents, OUT, NO_PAPER, "fife-table-5.12-text")
    write_figure(contents, OUT, NO_PAPER, "experiment-ss")

    def timeless(folder):
        found = {name: re.sub(rb"[-\d]{10} [:\d]{5} UTC", b"", text) for name, text in files_in(folder).items()}
        return found | {MANIFEST: None}

    assert timeless(OUT) == timeless("whole")


def test_one_table_or_figure_is_written_alone():
    contents = lengths(1, 2)
    write_table(contents, OUT, NO_PAPER, "experiment-ss")
    assert written() == ["tables/experiment-ss.csv", "tables/experiment-ss.tex"]
    assert [row["encrypt (ms) ours"] for row in table("experiment-ss")] == ["1000.0", "2000.0"]
    write_figure(contents, Path("drawn"), NO_PAPER, "experiment-ss")
    assert written("drawn") == [f"figures/experiment-ss.{suffix}" for suffix in ("pdf", "png", "svg")]


@pytest.mark.parametrize(
    ("write", "name", "problem"),
    [
        (write_figure, "experiment-ss", "nothing to draw"),
        (write_figure, "fife-table-5.11", "nothing to draw"),
        (write_figure, "fife-figure-5-4-text", "nothing to draw"),
        (write_table, "experiment-gvw", "no points"),
        (write_table, "fife-encodings", "no points"),
    ],
)
def test_a_piece_with_nothing_to_show_is_refused(write, name, problem):
    with pytest.raises(BadInput, match=problem):
        write(lengths(1), OUT, NO_PAPER, name)
    assert not OUT.exists()


@pytest.mark.parametrize(
    ("write", "file"),
    [
        (lambda contents: write_table(contents, OUT, NO_PAPER, "experiment-ss"), "tables/experiment-ss.tex"),
        (lambda contents: write_figure(contents, OUT, NO_PAPER, "experiment-ss"), "figures/experiment-ss.svg"),
        (lambda contents: write_chapter(contents, OUT, NO_PAPER, "points", 1), "tables/experiment-ss.tex"),
        (lambda contents: write_pages(contents, OUT, NO_PAPER, table_of(contents)), "index.html"),
    ],
)
def test_no_piece_overwrites_a_file_that_was_edited(sketches, write, file):
    write(lengths(1, 2))
    (OUT / file).write_text("mine")
    before = files_in(OUT)
    with pytest.raises(BadInput, match=f"would overwrite out/{file}"):
        write(lengths(3))
    assert files_in(OUT) == before


def test_writers_side_by_side_lose_no_line_of_the_manifest():
    def write(number):
        with report_folder(OUT) as folder:
            (folder / str(number)).write_text("made")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(40)))
    assert {line.split()[1] for line in (OUT / MANIFEST).read_text().splitlines()} == set(map(str, range(40)))


def test_the_pages_job_removes_what_the_site_no_longer_has_unless_it_was_edited(sketches):
    write_table(contents_of(), OUT, NO_PAPER, "fife-table-5.1")
    write_chapter(lengths(1, 2), OUT, NO_PAPER, "points", 1)
    (OUT / "figures/experiment-ss.svg").write_text("mine")
    smaller = lengths(1, folder="smaller")
    tables = write_chapter(smaller, OUT, NO_PAPER, "points", 1)
    pages = write_pages(smaller, OUT, NO_PAPER, table_of(smaller))
    assert written() == sorted(["figures/experiment-ss.svg", *tables, *pages])


def test_a_page_of_items_replaces_an_earlier_one_and_keeps_its_tables():
    for item in ("fife:table-5.1", "fife:table-5.2"):
        write_report(lengths(1), OUT, [item])
    assert {"tables/fife-table-5.1.tex", "tables/fife-table-5.2.tex"} <= set(written())
    assert "fife-table-5.1" not in (OUT / "index.html").read_text()
