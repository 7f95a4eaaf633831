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
from cryptosweep.report import chapters, drawing
from cryptosweep.report.outputs import MANIFEST, report_folder
from cryptosweep.report.report import write_chapter, write_figure, write_page, write_report, write_table

OUT = Path("out")


def lengths(*values, folder="store"):
    return contents_of(*(made_up(point("ss", length=each), encrypt=each) for each in values), folder=folder)


def written(folder=OUT):
    return sorted(files_in(folder).keys() - {MANIFEST})


@pytest.fixture
def sketches(monkeypatch):
    """Figures take a second each, so their files get only the number of panels."""

    def sketch(sections, folder, workers):
        folder.mkdir()
        for section in sections:
            for file in chapters.figure_files(section.name):
                (folder.parent / file).write_text(str(len(section.figure)))

    monkeypatch.setattr(drawing, "write_figures", sketch)


@pytest.mark.parametrize("chapter", chapters.chapter_names())
def test_an_empty_store_gives_exactly_a_chapters_fixed_files(sketches, chapter):
    assert write_chapter(contents_of(), OUT, chapter, 1) == written() == sorted(chapters.fixed_files(chapter))


def test_an_items_figure_is_drawn_even_from_an_empty_store():
    (item,) = published.items_named("fivegen:figure-5.1")
    write_report(contents_of(), OUT, [item.name])
    assert written() == sorted([*chapters.files_of(item), "index.html"])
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
        assert ROOT / file in chapters.page_sources()
    assert {ROOT / "config/claims/fife.yaml", chapters.TEMPLATES / "index.html"} <= set(chapters.page_sources())


def test_naming_and_writing_a_table_import_nothing_heavy():
    lengths(1, 2)
    program = """
import sys
from pathlib import Path
from cryptosweep.report import chapters, report
from cryptosweep.store.store import Store

for name in ("fife-table-5.11", "experiment-ss"):
    report.write_table(Store(Path("store")).read(), Path("out"), name)
for chapter in chapters.chapter_names():
    chapters.fixed_files(chapter), chapters.sources_of(chapter), list(chapters.origins_in(chapter))
print(*{"matplotlib", "pandas", "jinja2"} & sys.modules.keys())
"""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "src")}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment, text=True) == "\n"
    assert written() == chapters.table_files("experiment-ss") + chapters.table_files("fife-table-5.11")


def test_the_pieces_make_the_same_report_as_the_whole(sketches):
    contents = lengths(1, 2, 10)
    write_report(contents, Path("whole"), [])
    for chapter in chapters.chapter_names():
        write_chapter(contents, OUT, chapter, 1)
    write_page(contents, OUT, [])
    write_table(contents, OUT, "fife-table-5.12-text")
    write_figure(contents, OUT, "experiment-ss")

    def timeless(folder):
        found = files_in(folder)
        return found | {"index.html": re.sub(rb"as of .*", b"", found["index.html"]), MANIFEST: None}

    assert timeless(OUT) == timeless("whole")
    assert b'href="../records/ss.html"' in (OUT / "records/index.html").read_bytes()


def test_one_table_or_figure_is_written_alone():
    contents = lengths(1, 2)
    write_table(contents, OUT, "experiment-ss")
    assert written() == ["tables/experiment-ss.csv", "tables/experiment-ss.tex"]
    assert [row["encrypt (ms) ours"] for row in table("experiment-ss")] == ["1000.0", "2000.0"]
    write_figure(contents, Path("drawn"), "experiment-ss")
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
        write(lengths(1), OUT, name)
    assert not OUT.exists()


@pytest.mark.parametrize(
    ("write", "file"),
    [
        (lambda contents: write_table(contents, OUT, "experiment-ss"), "tables/experiment-ss.tex"),
        (lambda contents: write_figure(contents, OUT, "experiment-ss"), "figures/experiment-ss.svg"),
        (lambda contents: write_chapter(contents, OUT, "points", 1), "tables/experiment-ss.tex"),
        (lambda contents: write_page(contents, OUT, ["fife:table-5.1"]), "index.html"),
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


def test_a_chapter_removes_what_it_no_longer_makes_unless_it_was_edited(sketches):
    write_table(contents_of(), OUT, "fife-table-5.1")
    write_chapter(lengths(1, 2), OUT, "points", 1)
    (OUT / "figures/experiment-ss.svg").write_text("mine")
    tables = write_chapter(lengths(1, folder="smaller"), OUT, "points", 1)
    assert written() == ["figures/experiment-ss.svg", *tables, *chapters.table_files("fife-table-5.1")]


@pytest.mark.parametrize("has_manifest", [True, False])
def test_a_page_of_items_removes_the_whole_pages_records_and_no_others(has_manifest):
    contents = contents_of(made_up(point("ss")))
    (OUT / "records").mkdir(parents=True)
    (OUT / "records/notes.html").write_text("mine")
    write_page(contents, OUT, [])
    assert written() == ["index.html", "records/index.html", "records/notes.html", "records/ss.html"]
    if not has_manifest:
        (OUT / MANIFEST).unlink()
    write_page(contents, OUT, ["fife:table-5.1"])
    assert written() == ["index.html", "records/notes.html"]
