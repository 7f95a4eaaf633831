"""The sources of a report's schemes."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from cryptosweep import families
from cryptosweep.inputs import published
from cryptosweep.model.errors import BadInput
from cryptosweep.report.sources import bibliography, sources_of

#: They time arithmetic or a standard, and run nobody's scheme.
YARDSTICKS = {"aes-rate", "pairing-rate", "ring-multiplication", "tls13", "our-bls12-381", "our-ntt", "our-p256"}
MINE = """
mine2027:
  title: 100% of R&D_costs in {braces}, $x^2$ \\ and } <more>
  authors: [Zoë O'Neil, "van der Berg, Jan"]
  venue: "A & B #7"
  year: 2027
  experiments: [ss]
"""


@pytest.fixture
def family():
    Path("mine").mkdir()
    Path("mine/family.yaml").write_text("command: [./driver]\n")
    families.add_families([Path("mine")])
    yield Path("mine/sources.yaml")
    families.forget_families()


def keys_of(experiments, papers=()):
    return [source.key for source in sources_of(experiments, papers)]


def test_only_the_sources_of_what_is_shown_are_listed():
    assert keys_of(["fabeo-kp", "toy"]) == ["riepel2022"]
    assert keys_of(["rabe-fame"], ["bfe"]) == ["agrawal2017", "krmpotic2019", "rabe"]


def test_every_scheme_and_paper_of_ours_has_a_source():
    ours = {name for name, each in families.experiments().items() if not families.is_outside(each.family)}
    assert ours - {name for source in sources_of(ours, []) for name in source.experiments} == YARDSTICKS
    assert [len(keys_of([], [paper])) for paper in published.paper_names()] == [1] * 5


def test_an_entry_has_only_the_identifiers_that_are_known():
    (with_doi,), (without,) = sources_of(["ibe"], []), sources_of(["cfe"], [])[:1]
    assert (
        with_doi.text
        == "Dan Boneh and Matthew Franklin. Identity-Based Encryption from the Weil Pairing. CRYPTO, 2001."
    )
    assert with_doi.url == "https://doi.org/10.1007/3-540-44647-8_13"
    assert (without.url, re.findall(r"^  (\w+) =", without.bibtex, re.M)) == (
        "",
        ["author", "title", "booktitle", "year"],
    )


def test_bibtex_gets_each_special_letter_in_braces_of_its_own():
    assert r"Yark{\i{}}n Dor{\"{o}}z" in bibliography(sources_of([], ["kpabe"]))
    assert bibliography(sources_of(families.experiments(), [])).isascii()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[ss]", "[sss]", r"sources.yaml:7: unknown experiment 'sss'"),
        ("year: 2027", "doi: https://doi.org/10.1/x", r"sources.yaml:6: "),
        ("year:", "yaer:", r"sources.yaml:6: .*yaer"),
        ("mine2027", "a,b", r"sources.yaml:2: the key 'a,b'"),
        ("mine2027", "Sahai2010", r"sources.yaml:2: another source has the key"),
    ],
)
def test_a_mistake_in_a_familys_sources_is_named(family, old, new, message):
    family.write_text(MINE.replace(old, new))
    with pytest.raises(BadInput, match=message):
        sources_of(["ss"], [])


@pytest.mark.skipif(not all(map(shutil.which, ["bibtex", "pdftotext"])), reason="needs TeX Live and Poppler")
@pytest.mark.parametrize("style", ["plain", "abbrv", "alpha"])
def test_bibtex_takes_every_entry(family, style):
    family.write_text(MINE)
    sources = sources_of(families.experiments(), [])
    Path("sources.bib").write_text(bibliography(sources))
    body = rf"\nocite{{*}}\bibliographystyle{{{style}}}\bibliography{{sources}}"
    Path("paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    latex = ["pdflatex", "-halt-on-error", "paper"]
    for command in (latex, ["bibtex", "paper"], latex, ["pdftotext", "paper.pdf"]):
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL)
        assert done.returncode == 0 and "Warning--" not in done.stdout, done.stdout
    assert Path("paper.bbl").read_text().count(r"\bibitem") == len(sources)
    assert "100% of R&D" in Path("paper.txt").read_text()
