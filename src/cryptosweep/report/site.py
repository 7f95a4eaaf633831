"""Cuts documents into pages of a bounded size, and joins the pages by links.

A link's target has no page until everything is cut. So a template writes a placeholder in angle brackets, which no
escaped text can imitate, and `write_pages` replaces it.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from .. import files

MAX_PAGE_BYTES = 1_000_000
#: The rest is for the style, the navigation and the list of sections, which are all bounded.
_MAX_CONTENT_BYTES = MAX_PAGE_BYTES - 200_000
_MAX_STEM_LENGTH = 60
_MAX_PATH_BYTES = _MAX_STEM_LENGTH + 40
_MAX_LISTED_SECTIONS = 100
_MIN_LISTED_SECTIONS = 3

#: Between two elements that have no parent but the page. The second is for what should stay together if it can.
MAY_BREAK, MAY_BREAK_IF_NEEDED = Markup("<!--break-->"), Markup("<!--break if needed-->")
SECTION_LIST = Markup("<!--sections-->")
_LINK = re.compile(r"<([#@])([^<>]*)>")
_ID = re.compile(r' id="([^"]*)"')
_HEADING = re.compile(r'<h2 id="([^"]*)"(?: class="([^"]*)")?[^>]*>(.*?)</h2>', re.S)
_T = TypeVar("_T")


@dataclass
class Document:
    """One page, or several if it is long."""

    path: str  #: of its first page
    title: str
    label: str  #: in the navigation
    body: str = ""
    #: The document that lists it, where the navigation has no room for it.
    parent: str = ""

    def path_of(self, number: int) -> str:
        return self.path if number == 1 else f"{self.path.removesuffix('.html')}.{number}.html"


class Paths:
    """Gives any names file names of their own, even where the file system ignores case."""

    def __init__(self) -> None:
        self._taken = {"index"}

    def stem_for(self, name: str) -> str:
        stem = first = re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:_MAX_STEM_LENGTH]
        number = 1
        while stem.lower() in self._taken:
            number += 1
            stem = f"{first}-{number}"
        self._taken.add(stem.lower())
        return stem


def link_to_anchor(name: str) -> Markup:
    """To the element with that id, on whichever page it is."""
    return Markup("<#{}>").format(name)


def link_to_file(path: str) -> Markup:
    """By its path in the report's folder."""
    return Markup("<@{}>").format(quote(path))


def size_of(html: str) -> int:
    """In bytes, at most, once its links have their paths."""
    return len(html.encode(errors="backslashreplace")) + _MAX_PATH_BYTES * (html.count("<#") + html.count("<@"))


def batched_by_size(items: Iterable[_T], size: Callable[[_T], int], limit: int) -> Iterator[list[_T]]:
    """In order. An item above the limit is a batch by itself."""
    batch: list[_T] = []
    total = 0
    for item in items:
        own = size(item)
        if batch and total + own > limit:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += own
    if batch:
        yield batch


def _cut(body: str) -> list[str]:
    pieces = []
    for block in body.split(MAY_BREAK):
        parts = block.split(MAY_BREAK_IF_NEEDED)
        pieces += parts if size_of(block) > _MAX_CONTENT_BYTES // 2 else ["".join(parts)]
    return ["".join(batch) for batch in batched_by_size(pieces, size_of, _MAX_CONTENT_BYTES)]


def _listed_sections(bodies: list[str]) -> Iterator[list[tuple[Markup, str, str]]]:
    """For each page, the link, class and title of its document's sections: from its own on, if there are very many."""
    own = [
        [
            (link_to_anchor(Markup(name)), kind, Markup(title).striptags())
            for name, kind, title in _HEADING.findall(body)
        ]
        for body in bodies
    ]
    every = [section for sections in own for section in sections]
    start = 0
    for sections in own:
        first = max(0, min(start, len(every) - _MAX_LISTED_SECTIONS))
        yield every[first : first + _MAX_LISTED_SECTIONS] if len(every) >= _MIN_LISTED_SECTIONS else []
        start += len(sections)


def _with_paths(html: str, path: str, own: dict[str, str], everywhere: dict[str, str]) -> str:
    """`own` and `everywhere` give the page of each anchor: in this document, and in the whole site."""
    to_top = "../" * path.count("/")

    def resolved(match: re.Match[str]) -> str:
        kind, target = match.groups()
        if kind == "@":
            return to_top + target
        page = own.get(target) or everywhere[target]
        return f"#{target}" if page == path else f"{to_top}{page}#{target}"

    return _LINK.sub(resolved, html)


def write_pages(documents: list[Document], environment: jinja2.Environment, folder: Path, **shared: object) -> None:
    """`shared` is what the layout needs beyond the page itself."""
    layout, section_list = environment.get_template("layout.html"), environment.get_template("section_list.html")
    bodies = [_cut(document.body) for document in documents]
    anchors = [
        {name: document.path_of(number) for number, body in enumerate(own, start=1) for name in _ID.findall(body)}
        for document, own in zip(documents, bodies, strict=True)
    ]
    everywhere = {name: page for own in reversed(anchors) for name, page in own.items()}
    for document, own, own_anchors in zip(documents, bodies, anchors, strict=True):
        for number, (body, sections) in enumerate(zip(own, _listed_sections(own), strict=True), start=1):
            html = layout.render(shared, document=document, number=number, count=len(own), body=Markup(body))
            html = html.replace(SECTION_LIST, section_list.render(sections=sections))
            path = document.path_of(number)
            files.write_text(folder / path, _with_paths(html, path, own_anchors, everywhere))
