"""Every LaTeX table fits its page, as pdflatex itself finds in the publishers' classes."""

import random
import re
import shutil
import string
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from support import ROOT

from cryptosweep.analysis.cells import Cell, Records
from cryptosweep.analysis.ratios import ratios
from cryptosweep.inputs import published
from cryptosweep.report import latex_text
from cryptosweep.report.chapters import CHOOSE, own_sections, script_of
from cryptosweep.report.defaults import experiment_section
from cryptosweep.report.latex_tables import MAX_ROWS, latex
from cryptosweep.report.page_formats import PAGE_FORMATS
from cryptosweep.report.peers import peer_section
from cryptosweep.report.sections import item_section
from cryptosweep.report.tables import Table, condensed
from cryptosweep.store.labels import corrected
from cryptosweep.store.store import Store

#: For each class: how a paper chooses it, the page that it is, and a file that shows whether it can be used here.
CLASSES = {
    "llncs": ("{llncs}", "lncs", "llncs.cls"),
    "article": ("{article}", "lncs", "booktabs.sty"),
    "acmart": ("[sigconf]{acmart}", "acm", "totpages.sty"),
    "IEEEtran": ("[conference]{IEEEtran}", "ieee", "ptmr7t.tfm"),
}
TITLE = r"\title{A paper}\author{}\maketitle "
#: Logs what a table might leak.
SETTINGS = (
    r"\typeout{settings \fontname\font\space\the\baselineskip\the\tabcolsep\the\leftskip\the\parskip\the\parindent"
    r"\the\sfcode`.\meaning\textsuperscript}"
)
PRINTABLE = string.printable.strip() + "éïçőšåßøłæµμλΩ\xd7≤→…“”\u2013—²°字\x01"

pytestmark = pytest.mark.xdist_group("latex")


def compiled(class_name, body, preamble="", options=""):
    """The log. A draft needs the fonts' metrics alone."""
    chosen, _, needed = CLASSES[class_name]
    files = [f"{class_name}.cls", needed]
    if not shutil.which("pdflatex") or subprocess.run(["kpsewhich", *files], capture_output=True).returncode:
        pytest.skip(f"needs pdflatex with {' and '.join(files)}")
    Path("all.tex").write_text(
        f"\\documentclass{options}{chosen}\\usepackage{{booktabs}}{preamble}\n"
        f"\\begin{{document}}{TITLE}\n{body}\n\\end{{document}}\n"
    )
    command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=batchmode", "-cnf-line=max_print_line=999"]
    status = subprocess.run([*command, "all"], capture_output=True).returncode
    log = Path("all.log").read_text(errors="replace")
    assert status == 0, log[-2000:]
    return log


def misfits(class_name, texts, floats=()):
    """The first complaint about each table. Those named in `floats` stand in a float, under a caption."""
    body = SETTINGS
    for name, text in texts.items():
        Path(f"{name}.tex").write_text(text)
        table = rf"\input{{{name}.tex}}"
        if name in floats:
            table = rf"\begin{{table}}\centering\caption{{A caption.}}{table}\end{{table}}"
        body += f"\\typeout{{table {name}}}{table}{SETTINGS}\\clearpage\n"
    log = compiled(class_name, body)
    assert len(set(re.findall("^settings.*", log, re.M))) == 1
    parts = re.split(r"^table (\S+)$", log, flags=re.M)[1:]
    found = {
        name: re.findall("Overfull.*|Float too large.*|Missing character.*", part)
        for name, part in zip(parts[::2], parts[1::2], strict=True)
    }
    assert found.keys() == texts.keys()
    return {name: problems[0] for name, problems in found.items() if problems}


def table_of(keys, rows, columns):
    table = Table(keys)
    for row in rows:
        table.rows[tuple(row)] = {}
        for title, cell in columns.items():
            table.put(row, title, cell)
    return table


def number(value=1.5, **fields):
    return Cell("ms", value, **{"basis": "measured"} | fields)


def random_table(rng):
    def text(longest):
        return "".join(rng.choices(rng.choice([PRINTABLE, "abc de", "10,"]), k=rng.randint(1, longest)))

    def cell():
        notes = tuple(text(60) for _ in range(rng.choice([0, 0, 1, 2])))
        return number(10 ** rng.uniform(-8, 12), published=rng.choice(["", "12345.678"]), notes=notes)

    lengths = [rng.choice([3, 15, 80]) for _ in range(rng.randint(1, 5))]
    rows = {tuple(map(text, lengths)): None for _ in range(rng.randint(1, 6))}
    return table_of([text(20) for _ in lengths], rows, {text(30): cell() for _ in range(rng.randint(0, 6))})


def hostile_tables():
    many_notes = tuple(f"Note {each}." for each in range(80))
    odd_texts = [PRINTABLE, "[x] \\input{x} ^^5c {|}~", "* --- `` '' ,, !`", "1," * 10**4, "W" * 999, "字" * 999, ""]
    tables = {
        "odd": table_of(["[label]"], zip(odd_texts), {"50% & $more_": number(notes=(*odd_texts[:-1],))}),
        "words": table_of(["a", "b", "c"], [(text, text, text) for text in odd_texts], {}),
        "headings": table_of(["W" * 500], [["1"]], {"M" * 500: number(), "word " * 99: number(published="1")}),
        "many-keys": table_of(
            [f"key {i}" for i in range(40)], [[f"value {i}"] * 40 for i in range(9)], {"t": number()}
        ),
        "many-columns": table_of(["n"], [["1"], ["2"]], {f"metric {i}": number(published="2") for i in range(40)}),
        "huge-numbers": table_of(["n"], [["1"]], {"a": number(10**90, published="9" * 99), "b": number(1e300)}),
        "many-notes": table_of(["n"], [["1"]], {"a": number(notes=many_notes, published="1", quality="disturbed")}),
        "long": table_of(["n"], zip(map(str, range(5000))), {"t": number()}),
        "no-keys": table_of([], [[]], {f"metric {i}": number() for i in range(20)}),
        "no-rows": Table(["n"]),
        # Lines of one character show any width that is too small.
        "characters": table_of(["text"], [[each * 90] for each in PRINTABLE], {}),
    }
    rng = random.Random(1)
    return tables | {f"random-{each}": random_table(rng) for each in range(25)}


def reference_tables():
    stores = [Store(folder).read() for folder in sorted(ROOT.glob("results/reference*"))]
    records = Records({name: corrected(record) for store in stores for name, record in store.records.items()})
    sections = [peer_section(ratios(records.by_id.values())), *own_sections(CHOOSE, records)]
    for name in published.paper_names():
        paper, script = published.paper(name), script_of(name)
        sections += [item_section(paper, item, script.layout_of(item), records) for item in paper.items.values()]
        sections += own_sections(name, records)
    for name in sorted({record.experiment for record in records.by_id.values()}):
        sections.append(experiment_section(name, [each for each in records.by_id.values() if each.experiment == name]))
    return {name: table for section in sections for name, table in section.tables.items() if table.rows}


@pytest.fixture(scope="module")
def tables():
    return reference_tables() | hostile_tables()


@pytest.mark.parametrize(("class_name", "turn"), [("llncs", 0), ("acmart", 1), ("IEEEtran", 0)])
def test_every_table_fits_its_page(tables, class_name, turn):
    assert len(tables) > 200
    texts = {name: latex(table, CLASSES[class_name][1]) for name, table in tables.items()}
    assert misfits(class_name, texts, floats=list(texts)[turn::2]) == {}


def test_the_default_page_fits_a_plain_article_in_a_float_and_outside_one(tables):
    texts = {name: latex(tables[name], "lncs") for name in ("fife-table-5.11", "peers-ratios", "odd", "characters")}
    floats = {f"floating-{name}": text for name, text in texts.items()}
    floats["floating-long"] = latex(table_of(["n"], [[f"{i} " * 90] for i in range(100, 600)], {}), "lncs")
    assert floats["floating-long"].count("A page is full") > 52  # more floats than LaTeX can keep waiting
    assert misfits("article", texts | floats, floats) == {}


#: Ways to use a plain tabular, with @ in its place. The first ones also hold a table of several pages.
FLOAT = r"\begin{table}%s\caption{A caption.}\end{table}"
FOR_ANY_LENGTH = [
    *(FLOAT % each for each in ("@", r"\begin{center}@\end{center}", r"\centering\resizebox{\linewidth}{!}{@}")),
    r"\begin{table*}[p]\centering\caption{A caption.}@\end{table*}",
    r"\begin{center}@\end{center}",
    r"Text before it. @ @ And text after it, which goes on for more than a line, and is set as any other text is.",
]
FOR_ONE_PAGE = [
    *(FLOAT % each for each in (r"\centerline{@}", r"\centering\scalebox{0.8}{@}", r"\centering @\\ A note.")),
    *(FLOAT % each for each in (r"\centering\fbox{@}", r"\begin{minipage}{0.5\linewidth}@\end{minipage}")),
    *(FLOAT % each for each in (r"\begin{tabular}{cc}@ & @\end{tabular}", r"\centering\rotatebox{90}{@}")),
    r"\begin{table}\begin{threeparttable}\caption{A caption.}@\end{threeparttable}\end{table}",
    r"\begin{sidewaystable}\centering @\caption{A caption.}\end{sidewaystable}",
]


@pytest.mark.parametrize("options", ["[10pt]", "[12pt]"])
def test_a_table_stands_wherever_a_tabular_can(tables, options):
    Path("small.tex").write_text(latex(table_of(["n"], [["1"]], {"t": number(notes=("A note.",))}), "lncs"))
    Path("large.tex").write_text(latex(tables["fife-table-5.11"], "lncs"))
    uses = [use.replace("@", r"\input{small}") for use in FOR_ANY_LENGTH + FOR_ONE_PAGE]
    uses += [use.replace("@", r"\input{large}") for use in FOR_ANY_LENGTH]
    measure = r"\sbox0{\input{small}}\typeout{natural \the\wd0}"
    log = compiled("article", "\\clearpage\n".join([*uses, measure]), r"\usepackage{rotating,threeparttable}", options)
    assert not re.findall("Overfull.*|Float too large.*", log)
    assert 40 < float(re.search("natural (.*)pt", log)[1]) < 70


def test_a_table_for_a_larger_page_is_found_not_to_fit(tables, monkeypatch):
    monkeypatch.setitem(PAGE_FORMATS, "acm", replace(PAGE_FORMATS["acm"], height=2000))
    texts = {"wide": latex(tables["fife-table-5.11"], "lncs"), "tall": latex(tables["long"].head(400), "acm")}
    found = misfits("IEEEtran", texts)
    assert (found["wide"][:14], found["tall"][:14]) == (r"Overfull \hbox", r"Overfull \vbox")


@pytest.mark.parametrize("class_name", CLASSES)
def test_a_page_has_its_classs_measures(class_name):
    log = compiled(class_name, r"x\makeatletter\typeout{measures \the\columnwidth\the\textheight\f@size pt}")
    width, height, font_size = map(float, re.search("measures (.*)pt(.*)pt(.*)pt", log).groups())
    page = PAGE_FORMATS[CLASSES[class_name][1]]
    assert (0 <= width - page.width < 3, 0 <= height - page.height < 3, font_size) == (True, True, page.font_size)


def numbers_in(text):
    return sorted(re.findall(r"\b7\d\d\b(?![.\d]*pt)", text))


@pytest.mark.parametrize("page", PAGE_FORMATS)
def test_splitting_loses_no_number_repeats_the_keys_and_keeps_a_metric_together(page):
    table = Table(["scheme"])
    for row in range(10):
        for column in range(10):
            table.put([f"scheme-{row}"], f"step {column}", number(700 + 10 * row + column, published="3"))
    text = latex(table, page)
    pieces = re.findall(r"\\begin\{tabular.*?\\end\{tabular", text, re.S)
    assert len(pieces) > 2
    assert numbers_in(text) == [str(each) for each in range(700, 800)]
    for piece in pieces:
        assert re.findall(r"^scheme-(\d) &", piece, re.M) == list(string.digits)
        assert piece.count("step ") == piece.count(r"\multicolumn{3}") == piece.count("/ ours")


def test_a_users_table_is_plain():
    table = Table(["experiment", "length"])
    for length in (10, 100):
        table.put(["toy", str(length)], "encrypt", number(length / 1234))
    assert latex(condensed(table), "lncs").splitlines()[3:-1] == [
        r"\begin{tabular}{@{}rr@{}}",
        r"\toprule",
        r"length & encrypt ($\mu$s) \\",
        r"\midrule",
        r"10 & 8.10 \\",
        r"100 & 81.0 \\",
        r"\bottomrule",
        r"\end{tabular}}\\[1pt]",
        r"\parbox{125.3pt}{\fontsize{8}{9.5}\selectfont\frenchspacing\raggedright"
        r"\strut In every row: experiment = toy.\strut}%",
    ]


def test_a_long_table_says_that_it_is_cut(tables):
    text = latex(tables["long"], "lncs")
    assert len(re.findall(r"^\d+ & 1.50", text, re.M)) == MAX_ROWS
    assert "The first 1,000 of 5,000 rows" in text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Müller, Ke\u0301ri, naïve", r"M\"{u}ller, K\'{e}ri, na\"{\i}ve"),
        ("5 µs, λ=80", r"5 $\mu$s, $\lambda$=80"),
        ("字 a--b\n50%", r"{[}U+5B57] a-{}-b 50\%"),
    ],
)
def test_text_prints_as_itself_where_latex_can(text, expected):
    assert latex_text.escaped(latex_text.clipped(text, 99)) == expected
