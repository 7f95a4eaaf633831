"""A small site with the widest tables, in Chromium and Firefox: on two screens, in two colour schemes, and printed."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import unicodedata
from collections import Counter
from subprocess import PIPE

import pytest
from matplotlib.image import imread
from msgspec.structs import replace
from report_support import disturbed, made_up, measured_on, point, section_of, site_of, stored, with_size
from support import ROOT

from cryptosweep.analysis.cells import cell_of
from cryptosweep.analysis.claims import judge
from cryptosweep.inputs import published
from cryptosweep.inputs.claims import claims_of
from cryptosweep.model.security import Security
from cryptosweep.report.chapters import own_sections, script_of
from cryptosweep.report.defaults import experiment_section
from cryptosweep.report.drawing import write_figures
from cryptosweep.report.sections import Chapter, Section, item_section
from cryptosweep.report.tables import Table
from cryptosweep.store.labels import corrected
from cryptosweep.store.store import Store
from cryptosweep.toolchain import environments

pytestmark = pytest.mark.xdist_group("browsers")

FRONT_PAGES = ["index.html", "papers-alone/index.html", "crowded/index.html"]
PAGES = [*FRONT_PAGES, "store.html", "papers/fife.html", "sweeps/mine.html", "records/ipfe-ddh-ec.html"]
SHEETS = ["A4", "Letter"]
LONG_ROWS = 70
#: Each rule undoes one thing that the pages must do.
DAMAGE = """<style>
h1 { width: 2000px }
.lead { color: #999 }
.data .label:first-child { position: static }
img { max-width: 200px !important }
:focus-visible { outline: none }
.data td { min-width: 12em }
.scroll { overflow: auto !important }
figure img { filter: none !important }
</style><details><summary>more</summary></details>"""


def awkward_sections(records):
    """A long and wide table, one with many long keys, and one that needs all its keys to tell its rows apart."""
    wide = Table(["scheme", "length"])
    for row in range(LONG_ROWS):
        for column in range(14):
            record = with_size(records[0], "size", 1_000_003 * (row + 1) + 1009 * column)
            wide.put(["ipfe-ddh-ec", str(row)], f"quantity{chr(ord('A') + column)}", cell_of(record, "size"))
    keyed = Table(["policy", *(f"parameter_{number}" for number in range(12)), "x"])
    for row, record in enumerate(records[:3]):
        key = ["(a and b) or " * 9, *(f"WIDE-{row}{number}" for number in range(12)), ",".join([str(row)] * 150)]
        keyed.put(key, "an_unbroken_heading_" * 3, cell_of(record, "encrypt", "ms"))
    mixed = Table([f"parameter_{number}" for number in range(8)])
    for row in range(9):
        key = ["garbled-thesis" if number == row else "affine" for number in range(8)]
        mixed.put(key, "encrypt", cell_of(records[row], "encrypt", "ms"))
        mixed.put(key, "decrypt", cell_of(records[row], "decrypt", "ms"))
    return [
        Section(name, name, "Costs.", table) for name, table in {"wide": wide, "keyed": keyed, "mixed": mixed}.items()
    ]


def write_full_front_pages(reference, folder):
    """With every claim of the papers, alone and under a sweep that has each thing to tell, at length."""
    records = stored(*map(corrected, reference))
    papers = []
    for name in published.paper_names():
        items = {item for claim in claims_of(name) for item in judge(name, claim, records).items}
        paper = published.paper(name)
        shown = [item for item in paper.items.values() if item.item in items]
        papers.append(
            Chapter(
                name, name, "", [item_section(paper, item, script_of(name).layout_of(item), records) for item in shown]
            )
        )
    choose = Chapter("choose", "Which", "", own_sections("choose", records), kind="choose")
    own = []
    for name in ("ipfe-ddh-ec", "ipfe-ddh", "ipfe-paillier", "fhipe", "ipfe-ring-lwe"):
        for n in range(301, 307):
            record = made_up(point(name, length=n, bound=n**2, seed=n), encrypt=n / 7e4, decrypt=n / 3e3)
            own.append(
                measured_on(disturbed(with_size(record, "ciphertext", n**2), "encrypt"), cpu=f"CPU {n % 2} " * 9)
            )
    for place, status in enumerate(["wrong", "timeout", "skipped"]):
        own[place] = replace(own[place], status=status, reason="a reason of many words, " * 20, metrics={})
    own[3] = replace(own[3], security=Security())
    curve = experiment_section("ipfe-ddh", own[6:12])
    sweeps = [
        Chapter(
            f"sweep-{n}", "a long name " * 9, "", [curve], kind="sweep", point_ids=frozenset(each.id for each in own)
        )
        for n in range(5)
    ]
    for name, chapters, extra in (("papers-alone", [], []), ("crowded", sweeps, own)):
        out = site_of([*chapters, choose, *papers], [*records.by_id.values(), *extra], folder / name).rename(
            folder / "out" / name
        )
    write_figures([curve], out / "figures", workers=1)


@pytest.fixture(scope="module")
def small_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    reference = Store(ROOT / "results/reference").read().records.values()
    items = [section_of(f"fife:table-{number}", *reference) for number in ("5.11", "5.17")]
    shown = {record.id: record for section in items for cell in section.table.cells() for record in cell.records}
    own = [made_up(point("ipfe-ddh-ec", length=2**n), encrypt=2**n / 1e4, decrypt=n / 50) for n in range(1, 11)]
    curve = experiment_section("ipfe-ddh-ec", own)
    ids = frozenset(record.id for record in own)
    chapters = [
        Chapter("sweep-mine", "mine", "Ten points.", [curve, *awkward_sections(own)], kind="sweep", point_ids=ids),
        Chapter("fife", "FIFE", "Two items.", items, is_whole=False),
    ]
    out = site_of(chapters, [*own, *shown.values()], folder)
    write_figures([curve], out / "figures", workers=1)
    write_full_front_pages(reference, folder)
    whole = (out / "sweeps/mine.html").read_text()
    (out / "sweeps/damaged.html").write_text(whole.replace("</main>", DAMAGE + "</main>"))
    return out


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def visits(request, small_site, tmp_path_factory):
    """What one session of the browser found on each page."""
    name = request.param
    browser = shutil.which(name) or shutil.which(f"{name}-esr")
    if not browser or not shutil.which("pdftotext") or (name == "chromium" and not shutil.which("chromedriver")):
        pytest.skip("needs Debian's chromium, chromium-driver, firefox-esr and poppler-utils")
    tools = environments.ensure("browsers") / "bin"
    driver = shutil.which("chromedriver") if name == "chromium" else tools / "geckodriver"
    command = [tools / "python", "-I", ROOT / "tests/browser/visit.py", name, browser, driver]
    command += [tmp_path_factory.mktemp(name), *PAGES, "sweeps/damaged.html"]
    with subprocess.Popen(
        command, cwd=small_site, stdout=PIPE, stderr=PIPE, text=True, start_new_session=True
    ) as visitor:
        try:
            found, errors = visitor.communicate(timeout=900)
        finally:  # a visit that hangs or is interrupted must not leave its browser running
            with contextlib.suppress(ProcessLookupError):
                os.killpg(visitor.pid, signal.SIGKILL)
    assert visitor.returncode == 0, errors[-3000:]
    return json.loads(found)


def squeezed(text):
    """A printed cell may wrap anywhere, and may have ligatures."""
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text))


def printed_sheets(visit, sheet):
    command = ["pdftotext", "-raw", f"{visit['stem']}-{sheet}.pdf", "-"]
    return list(map(squeezed, subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("\f")))


def lost_in_print(visit, sheet):
    text = "".join(printed_sheets(visit, sheet))
    return [cell for cell, count in Counter(map(squeezed, visit["cells"])).items() if text.count(cell) < count]


def lightness_of_figure(visit, scheme):
    return imread(f"{visit['stem']}-{scheme}.png")[..., :3].mean()


def test_every_page_suits_a_phone_a_desktop_both_colour_schemes_and_the_keyboard(visits):
    assert {page: visits[page]["faults"] for page in PAGES} == {page: [] for page in PAGES}


def test_the_front_page_fits_two_screens(visits):
    heights = [visits[page]["height"] for page in FRONT_PAGES]
    assert 1200 < max(heights) <= 1600


def test_a_figure_follows_the_dark_setting(visits):
    visit = visits["sweeps/mine.html"]
    assert lightness_of_figure(visit, "dark") < 0.25 < 0.75 < lightness_of_figure(visit, "light")


@pytest.mark.parametrize("sheet", SHEETS)
def test_printing_loses_no_cell_and_repeats_the_headings(visits, sheet):
    for page in ("papers/fife.html", "sweeps/mine.html"):
        assert len(visits[page]["cells"]) > 100
        assert lost_in_print(visits[page], sheet) == []
    first_column = [f"{1_000_003 * (row + 1):,}" for row in range(LONG_ROWS)]
    sheets = [text for text in printed_sheets(visits["sweeps/mine.html"], sheet) if any(map(text.count, first_column))]
    assert len(sheets) > 1
    assert all("quantityA" in text for text in sheets)


def test_the_checks_find_the_faults_of_a_damaged_page(visits):
    visit = visits["sweeps/damaged.html"]
    assert {
        "keyboard: the first stop is no visible link past the navigation",
        "something is folded away",
        "light: low contrast in P.lead",
        "phone: the page scrolls sideways",
        "phone: a row's label scrolls away",
        "phone: a figure's type is too small",
    } <= set(visit["faults"])
    assert lightness_of_figure(visit, "dark") > 0.75
    assert all(lost_in_print(visit, sheet) for sheet in SHEETS)
