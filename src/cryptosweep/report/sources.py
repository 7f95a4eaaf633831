"""The sources of the schemes that a report shows, for people and as BibTeX."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..families import family_folders, is_outside
from ..inputs.sources import FILE_NAME, OUR_SOURCES, Kind, Work, read_works
from ..model.errors import BadInput
from ..model.phrases import with_and
from ..schemas import place_in
from . import latex_text

_VENUE_FIELDS: dict[Kind, str] = {
    "inproceedings": "booktitle",
    "article": "journal",
    "mastersthesis": "school",
    "phdthesis": "school",
    "techreport": "institution",
    "misc": "howpublished",
}
_THESES = {"mastersthesis": "Master's thesis", "phdthesis": "PhD thesis"}
#: BibTeX counts braces even after a backslash, so they go by name.
_BRACES = {"{": r"\textbraceleft", "}": r"\textbraceright"}


@dataclass(frozen=True)
class Source:
    key: str
    text: str
    url: str
    bibtex: str
    experiments: list[str]  #: those of the report that run its scheme


def _escaped_character(character: str) -> str:
    """BibTeX works on bytes, and would cut a letter of UTF-8 in two for an initial or a label."""
    command = _BRACES.get(character) or latex_text.spelling(character) or character
    return command if command == character else f"{{{command}}}"


def _escaped(text: str) -> str:
    return "".join(map(_escaped_character, latex_text.normalized(text)))


def _eprint_name(work: Work) -> str:
    return work.eprint and f"Cryptology ePrint Archive, Paper {work.eprint}"


def _url(work: Work) -> str:
    if work.doi:
        return f"https://doi.org/{work.doi}"
    return f"https://eprint.iacr.org/{work.eprint}" if work.eprint else work.url


def _bibtex(key: str, work: Work) -> str:
    fields = {
        "author": " and ".join(map(_escaped, work.authors)),
        "key": "" if work.authors else _escaped(work.title),  # by which a style sorts
        "title": f"{{{_escaped(work.title)}}}",  # or a style would lower the capitals of an acronym
        _VENUE_FIELDS[work.kind]: _escaped(work.venue),
        "year": str(work.year or ""),
        "note": _eprint_name(work),
        "doi": work.doi,
        "url": "" if work.doi else _url(work),
    }
    lines = [f"  {name} = {{{value}}}," for name, value in fields.items() if value]
    return "\n".join([f"@{work.kind}{{{key},", *lines, "}"])


def _text(work: Work) -> str:
    names = [re.sub(r"(.*), (.*)", r"\2 \1", author) for author in work.authors]
    authors = with_and(names)
    where = ", ".join(filter(None, [_THESES.get(work.kind), work.venue, str(work.year or "")]))
    return " ".join(f"{part.rstrip('.')}." for part in (authors, work.title, where, _eprint_name(work)) if part)


def source_files() -> list[Path]:
    outside = [folder / FILE_NAME for name, folder in family_folders().items() if is_outside(name)]
    return [OUR_SOURCES, *filter(Path.exists, outside)]


def sources_of(experiment_names: Collection[str], paper_names: Collection[str]) -> list[Source]:
    """In the order of their keys."""
    found: dict[str, Source] = {}
    for path in source_files():
        for key, work in read_works(path).items():
            shown = [name for name in work.experiments if name in experiment_names]
            if not shown and not any(name in paper_names for name in work.papers):
                continue
            if key.lower() in found:  # BibTeX ignores the case of keys
                raise BadInput(f"{place_in(path, key)}: another source has the key {key}; choose another")
            found[key.lower()] = Source(key, _text(work), _url(work), _bibtex(key, work), shown)
    return [found[key] for key in sorted(found)]


def bibliography(sources: Iterable[Source]) -> str:
    return "\n".join(f"{source.bibtex}\n" for source in sources)
