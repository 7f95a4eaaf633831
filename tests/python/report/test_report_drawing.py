"""Figures at a page's width: their type, axes, legends and files."""

import itertools
import os
import random
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import matplotlib
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from report_support import made_up, measured_on, point
from support import ROOT

from cryptosweep.analysis.cells import Cell, cell_of
from cryptosweep.report.drawing import drawn, write_figure
from cryptosweep.report.figure_scales import Quantity, scale_of
from cryptosweep.report.figures import MAX_SERIES, FittedLine, Panel, caveats
from cryptosweep.report.page_formats import PAGE_FORMATS

pytestmark = pytest.mark.filterwarnings("error")
USERS_TEXT = 'a_b $5 100% <é> {µ} \\|"'


def time(seconds, **fields):
    return replace(Cell("s", seconds, "measured", is_time=True), **fields)


def curves(*labels, y_label="encrypt (s)", **fields):
    panel = Panel("length", y_label, log_x=True, **fields)
    for number, label in enumerate(labels, start=1):
        for length in (10, 100, 100_000):
            panel.add(label, length, time(number * length * 1e-6))
    return panel


def legend(figure):
    return " ".join(text.get_text() for text in figure.texts)


def markers(axes):
    return [line for line in axes.lines if line.get_marker() not in ("", "None", "_")]


def crowded():
    names = ["a category whose name is long", USERS_TEXT, *(f"scheme-{number}" for number in range(7))]
    bars = Panel("a label of the x axis that is longer than any column is wide, " * 2, "decrypt (s)", categories=names)
    for place in range(len(names)):
        bars.add(USERS_TEXT, place, time(place + 1, quality="disturbed", includes=("decrypt includes loading",)))
    fitted = curves("x" * 120, USERS_TEXT, y_label="the time that a client takes to encrypt (s)", title="a title")
    fitted.fits[USERS_TEXT] = FittedLine("exponent 1.00", [(10, 2e-5), (1e5, 0.2)], [(1e7, time(20, spread=(9, 40)))])
    return [bars, fitted, curves(USERS_TEXT)]


@pytest.mark.parametrize("page", PAGE_FORMATS)
@pytest.mark.parametrize("panels", [crowded(), [curves("one", "two")] * 8], ids=["crowded", "many"])
def test_no_text_is_cut_off_or_lies_on_a_plot_or_on_other_text(panels, page):
    with drawn(panels, page) as figure:
        figure.set_dpi(300)
        renderer = FigureCanvasAgg(figure).get_renderer()
        texts = [*figure.texts]
        for axes in figure.axes:
            texts += [axes.title, axes.xaxis.label, axes.yaxis.label, *axes.get_xticklabels(), *axes.get_yticklabels()]
        boxes = [(text, text.get_window_extent(renderer).padded(-2)) for text in texts if text.get_text()]
    assert figure.get_figheight() * 72.27 < PAGE_FORMATS[page].height
    for text, box in boxes:
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
        assert not any(box.overlaps(axes.bbox) for axes in figure.axes), text
    upright = [(text, box) for text, box in boxes if text.get_rotation() % 90 == 0]
    assert not [(a, b) for (a, one), (b, other) in itertools.combinations(upright, 2) if one.overlaps(other)]


@pytest.mark.parametrize(("page", "font"), [("lncs", b"Cmr10"), ("acm", b"STIXGeneral"), ("ieee", b"STIXGeneral")])
def test_a_pdf_is_as_wide_as_the_column_and_embeds_its_type(page, font, caplog):
    path = Path("figure.pdf")
    with matplotlib.rc_context({"savefig.bbox": "tight", "text.usetex": True, "pdf.use14corefonts": True}):
        write_figure([curves(USERS_TEXT, "漢")], [path], page)
    pdf = path.read_bytes()
    width = float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1])
    assert width * 72.27 / 72 == pytest.approx(PAGE_FORMATS[page].width)
    assert font in pdf and b"/FontFile2" in pdf
    assert b"/Type3" not in pdf and b"LastResort" not in pdf
    assert not caplog.records


def test_computer_modern_lends_no_glyph_that_tex_has_in_another_place():
    path = Path("figure.svg")
    write_figure([curves('a_<>{}|\\"µ')], [path], "lncs")
    label = path.read_text().rpartition("<!-- a_")[2]
    assert re.findall(r'<use xlink:href="#([A-Za-z]+)', label) == ["Cmr"] + ["STIXGeneral"] * 9


def test_drawing_needs_no_cache_and_leaves_no_font_behind():
    Path("cache").touch()
    Path("temporary").mkdir()
    program = """
from pathlib import Path
from cryptosweep.analysis.cells import Cell
from cryptosweep.report.drawing import Panel, Section, write_figures
from cryptosweep.report.tables import Table
panel = Panel("x", "y", series={"one": [(1, Cell("B", 1, "measured"))]})
write_figures([Section(name, "", "", Table([]), [panel]) for name in "ab"], Path("figures"), workers=2)
"""
    places = {"CRYPTOSWEEP_CACHE": "cache", "TMPDIR": "temporary", "PYTHONPATH": str(ROOT / "src")}
    subprocess.run([sys.executable, "-c", program], env=os.environ | places, check=True)
    assert b"Cmr10" in Path("figures/b.pdf").read_bytes()
    assert not any(Path("temporary").iterdir())


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
@pytest.mark.parametrize(
    ("page", "layout"),
    [
        ("lncs", "{llncs}"),
        ("lncs", r"{article}\usepackage{geometry}"),
        ("acm", "[sigconf]{acmart}"),
        ("ieee", "[conference]{IEEEtran}"),
    ],
)
def test_a_figure_fits_its_class_as_it_is_and_at_the_width_of_a_line(page, layout):
    body = r"\title{A paper}\author{}\maketitle Text."
    for name, panels in (("crowded", crowded()), ("many", [curves("one", "two")] * 8)):
        write_figure(panels, [Path(f"{name}.pdf")], page)
        for size in ("scale=1", r"width=\linewidth"):
            body += rf"\begin{{figure}}\includegraphics[{size}]{{{name}}}\caption{{A caption.}}\end{{figure}}"
    body += r"\clearpage"  # or acmart would try to balance the floats on its last page
    Path("paper.tex").write_text(
        rf"\documentclass{layout}\usepackage{{graphicx}}\begin{{document}}{body}\end{{document}}"
    )
    log = subprocess.check_output(["pdflatex", "-interaction=nonstopmode", "paper"], text=True, errors="replace")
    assert "Overfull" not in log and "too large" not in log


@pytest.mark.parametrize(
    ("unit", "low", "high", "is_log", "label", "ticks"),
    [
        ("ms", 0, 4000, False, "y (s)", ["0", "1", "2", "3", "4"]),
        ("s", 0, 0.0003, False, "y (µs)", ["0", "50", "100", "150", "200", "250", "300"]),
        ("ms", 0.1, 100, True, "y (ms)", ["0.1", "1", "10", "100"]),
        ("ms", 0.01, 1000, True, "y", ["10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s"]),
        ("B", 1e6, 1e8, True, "y (MB)", ["1", "10", "100"]),
        ("B", 33, 33, True, "y (B)", ["20", "50"]),
        ("bits", -2, 2, False, "y (bits)", ["\N{MINUS SIGN}2", "\N{MINUS SIGN}1", "0", "1", "2"]),
        ("GiB", 1e4, 1e6, True, "y (GiB)", [rf"$\mathregular{{10^{{{power}}}}}$" for power in (4, 5, 6)]),
    ],
)
def test_an_axis_has_the_unit_that_suits_its_values(unit, low, high, is_log, label, ticks):
    scale = scale_of(Quantity(f"y ({unit})", unit, low, high, is_log), 100, lambda _: 10)
    assert (scale.label, [*scale.ticks.values()]) == (label, ticks)


def test_a_short_logarithmic_axis_takes_powers_before_it_is_left_with_one_tick():
    scale = scale_of(Quantity("N", "", 200, 50_000, is_log=True), 55, lambda text: 20 if "$" in text else 5 * len(text))
    assert [*scale.ticks.values()] == [rf"$\mathregular{{10^{{{power}}}}}$" for power in (3, 4)]


def test_a_tick_stands_at_the_value_that_it_names():
    scale = scale_of(Quantity("y (min)", "min", 1, 200, is_log=True), 100, lambda _: 10)
    assert {text: minutes * 60 for minutes, text in scale.ticks.items()} == pytest.approx(
        {"100 s": 100, "1,000 s": 1000, "10,000 s": 10_000}
    )


@pytest.mark.parametrize("count", [9, MAX_SERIES, 60])
def test_many_series_lose_no_point_and_those_in_the_legend_look_different(count):
    with drawn([curves(*(f"s{number}" for number in range(count)))], "lncs") as figure:
        lines = markers(figure.axes[0])
    assert sum(len(line.get_xdata()) for line in lines) == 3 * count
    assert len({(line.get_color(), line.get_marker()) for line in lines}) == len(lines) == min(count, MAX_SERIES)
    assert ("37 other series" in legend(figure)) == (count == 60)


def test_a_zero_turns_a_logarithmic_axis_linear_and_is_not_lost():
    panel = curves("one")
    panel.add("one", 0, time(0))
    with drawn([panel], "acm") as figure:
        (axes,) = figure.axes
    assert all(axes.viewLim.contains(*place) for place in markers(axes)[0].get_xydata())


def test_a_fit_has_its_exponent_and_an_extrapolation_its_mark_and_interval():
    panel = curves("one")
    predicted = time(10, basis="extrapolated", spread=(4, 25))
    panel.fits["one"] = FittedLine("exponent 1.00", [(10, 1e-5), (1e5, 0.1)], [(1e7, predicted)])
    with drawn([panel], "ieee") as figure:
        (axes,) = figure.axes
    assert legend(figure) == (
        "one exponent 1.00 extrapolated, not run with its 95% prediction interval "
        "An exponent is of a fitted line, with its 95% interval."
    )
    assert {line.get_fillstyle(): len(line.get_xdata()) for line in markers(axes)} == {"full": 3, "bottom": 1}
    assert [[1e7, 4], [1e7, 25]] in [line.get_xydata()[:2].tolist() for line in axes.lines]
    assert axes.viewLim.contains(1e7, 25)


@pytest.mark.parametrize(
    ("fields", "joined"), [({}, [2, 1]), ({"categories": [*"abc"], "joins_categories": True}, [3])]
)
def test_a_line_joins_two_builds_only_along_their_history(fields, joined):
    panel = Panel("x", "encrypt (s)", **fields)
    for place, build in enumerate(("old", "old", "new")):
        panel.add("ss", place, cell_of(measured_on(made_up(point("ss"), encrypt=1), build=build), "encrypt"))
    with drawn([panel], "lncs") as figure:
        assert [len(line.get_xdata()) for line in figure.axes[0].lines if not line.get_marker()] == joined


def scheme(name, collusion):
    return made_up(point(name), {"keys": "public", "collusion": collusion}, encrypt=1)


def test_a_bounded_scheme_says_so_in_the_legend_or_on_its_category():
    records = [scheme("gvw", 2), scheme("ss", 1), scheme("ipfe-ddh-ec", "unbounded")]
    expected = ["gvw (at most 2 keys)", "ss (at most 1 key)", "ipfe-ddh-ec"]
    by_series = Panel("x", "y")
    by_category = Panel("x", "y", categories=[record.experiment for record in records])
    for place, record in enumerate(records):
        by_series.add(record.experiment, 1, cell_of(record, "encrypt"))
        by_category.add("all", place, cell_of(record, "encrypt"))
    with drawn([by_series], "lncs") as figure:
        assert legend(figure) == " ".join(expected)
    with drawn([by_category], "lncs") as figure:
        assert [text.get_text() for text in figure.axes[0].get_xticklabels()] == expected
        assert legend(figure) == "all"


@pytest.mark.parametrize(
    ("limits", "words"),
    [([2, 8], ["at most 2 to 8 keys"]), ([2, "unbounded"], ["some at most 2 keys"]), (["unbounded"], [])],
)
def test_the_bound_of_several_points_claims_no_more_than_each_has(limits, words):
    assert caveats([scheme("gvw", limit) for limit in limits]) == words


def test_dense_points_keep_the_files_small():
    generator, panel = random.Random(1), Panel("length", "encrypt (s)")
    for length in range(20_000):
        panel.add("one", length, time(1 + generator.random(), spread=(1, 2)))
    paths = [Path("figure.svg"), Path("figure.pdf")]
    write_figure([panel], paths, "acm")
    assert max(path.stat().st_size for path in paths) < 300_000
