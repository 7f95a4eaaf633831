"""Which pages a report's site has, and what fills their templates."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import jinja2
from markupsafe import Markup

from ..analysis.cells import NOT_RUN, Records
from ..families import experiments
from ..inputs import published
from ..inputs.published import Item
from ..locations import PROGRAM
from ..model.quantities import plural, three_digits
from ..model.record import FAILURES, Record
from ..store.commands import words_of
from ..store.contents import Contents
from . import page_tables, site, wording
from .chapters import FIGURE_FORMATS, ITEMS_PAGE, PAGE, SMALL_STORE, TEMPLATES, experiment_stem
from .front_page import front_of
from .paper_summary import PaperSummary, coverage, summarize_paper
from .record_pages import MAX_TEXT_LENGTH, RecordLinks, lines_of_cores, lines_of_times, text_of_record
from .sections import Chapter, Section
from .site import Document, Paths
from .sources import Source
from .store_summary import summarize_store
from .tables import BASIS_MARKS, DISTURBED_MARK, PART_HEADINGS

_TITLE = "cryptosweep report"
#: A larger store has entries only for the records that a page links to.
_MAX_RECORDS_ALL_SHOWN = 5000
_MAX_GROUP_IN_NAVIGATION = 8
_MAX_RECORD_PAGES_OF_SMALL_STORE = 3

Listed = list[tuple[Document, str]]  #: each with a line about it


def _is_over_budget(section: Section) -> bool:
    return any("budget" in cell.missing for cell in section.table.cells())


def _running_would_help(section: Section) -> bool:
    """False where all that is missing needs a library or hardware."""
    reasons = {cell.missing for cell in section.table.cells() if cell.value is None and not cell.is_quoted}
    is_unfinished = any(reason == NOT_RUN or reason.startswith(FAILURES) for reason in reasons)
    return not section.table.rows or is_unfinished or _is_over_budget(section)


def _bounded(value: object) -> object:
    """A page can be cut only between its elements, so no text may be endless."""
    is_endless = isinstance(value, str) and len(value) > MAX_TEXT_LENGTH and not isinstance(value, Markup)
    return f"{str(value)[:MAX_TEXT_LENGTH]}..." if is_endless else value


def _environment(chapters: list[Chapter], links: RecordLinks, measurements: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=_bounded,
        auto_reload=False,
    )
    ids = itertools.count(1)
    tables = (table for chapter in chapters for section in chapter.sections for table in section.tables.values())
    environment.filters["digits"] = three_digits
    environment.globals.update(
        link_to=links.link_to,
        link_to_section=site.link_to_anchor,
        link_to_file=site.link_to_file,
        may_break=site.MAY_BREAK,
        may_break_if_needed=site.MAY_BREAK_IF_NEEDED,
        section_list=site.SECTION_LIST,
        new_id=lambda: f"end:{next(ids)}",  # no section's name has a colon
        runs_of=page_tables.runs_of,
        max_rows=page_tables.row_limit(tables),
        max_other_records=page_tables.MAX_OTHER_RECORDS,
        part_headings=PART_HEADINGS,
        disturbed_mark=DISTURBED_MARK,
        security_notes={experiment_stem(name): each.security_note for name, each in experiments().items()},
        basis_marks=BASIS_MARKS,
        coverage=coverage,
        is_over_budget=_is_over_budget,
        running_would_help=_running_would_help,
        command_of=links.command_of,
        place_of=links.place_of,
        words_of=words_of,
        lines_of_cores=lines_of_cores,
        lines_of_times=lines_of_times,
        text_of_record=text_of_record,
        plural=plural,
        cut=wording.cut,
        listed=wording.listed,
        amount_of=wording.amount_of,
        formats=FIGURE_FORMATS,
        measurements=measurements,
        program=PROGRAM,
    )
    return environment


class _Site:
    """Gathers the documents, and the navigation's groups in their order."""

    def __init__(self, chapters: list[Chapter], records: Records, contents: Contents, measurements: str) -> None:
        self.chapters, self.records, self.contents = chapters, records, contents
        self.links = RecordLinks(records.by_id, contents)
        self.environment = _environment(chapters, self.links, measurements)
        self._measurements = Document(measurements, measurements, measurements)  #: only in the navigation
        self.documents: list[Document] = []
        self.navigation: list[tuple[str, list[Document]]] = []
        self._first_pages: dict[str, str] = {}  #: of each chapter
        self.environment.globals["link_to_chapter"] = lambda name: site.link_to_file(self._first_pages[name])
        self._papers: dict[str, PaperSummary] = {}
        self._points_of: dict[str, list[Record]] = {}  #: each experiment
        for record in records.by_id.values():
            self._points_of.setdefault(record.experiment, []).append(record)

    def render(self, template: str, **values: object) -> str:
        return self.environment.get_template(template).render(values)

    def add(self, path: str, title: str, body: str, label: str = "") -> Document:
        self.documents.append(Document(path, title, label or title, body))
        return self.documents[-1]

    def _add_listing(self, folder: str, title: str, introduction: str, listed: Listed) -> Document:
        body = self.render("listing.html", title=title, introduction=introduction, listed=listed)
        listing = self.add(f"{folder}/{PAGE}", title, body)
        for document, _ in listed:
            document.parent = listing.path
        return listing

    def _add_group(self, folder: str, title: str, listed: Listed) -> list[Document]:
        """Returns what stands for the group in the navigation: its documents, or a list of them if they are many."""
        shown = [document for document, _ in listed]
        if len(shown) > _MAX_GROUP_IN_NAVIGATION:
            shown = [self._add_listing(folder, title, "Each has a page of its own.", listed)]
            shown[0].label = f"All {len(listed):,} {folder}"
        if shown:
            self.navigation.append((title, shown))
        return shown

    def _add_chapters(self, folder: str, title: str, kinds: Iterable[str]) -> None:
        paths, listed = Paths(), []
        for chapter in (each for each in self.chapters if each.kind in kinds):
            stem = paths.stem_for(chapter.name.removeprefix("sweep-"))
            path = self._first_pages[chapter.name] = f"{folder}/{stem}.html".lstrip("/")
            label = published.short_title(chapter.name) if chapter.kind == "paper" else chapter.title
            if chapter.kind == "paper":
                self._papers[chapter.name] = summarize_paper(chapter, self.records)
            body = self.render("chapter.html", chapter=chapter, summary=self._papers.get(chapter.name))
            document = self.add(path, chapter.title, body, label)
            listed.append((document, chapter.introduction))
        self._add_group(folder, title, listed)

    def _add_experiments(self, chapter: Chapter) -> None:
        paths, listed = Paths(), []
        for section in chapter.sections:
            path = f"experiments/{paths.stem_for(section.name.removeprefix(experiment_stem('')))}.html"
            listed.append(
                (self.add(path, section.title, self.render("experiment.html", section=section)), section.caption)
            )
        shown = self._add_group("experiments", "Experiments", listed)
        self._first_pages[chapter.name] = shown[0].path if shown else PAGE

    def _add_named_items(self, items: Sequence[Item]) -> Document:
        """After the papers' pages, so that links to these sections still lead there."""
        stems = [item.stem for item in items]
        chapters = []
        for paper in dict.fromkeys(item.paper for item in items):
            chapter = next(each for each in self.chapters if each.name == paper)
            sections = {section.name: section for section in chapter.sections}
            chapters.append(replace(chapter, sections=[sections[stem] for stem in stems if stem in sections]))
        title = "The items that you asked for"
        return self.add(
            ITEMS_PAGE, title, self.render("named_items.html", title=title, chapters=chapters), "Your items"
        )

    def _add_records(self) -> Document:
        """Last, when every link to a record is known."""
        if len(self.records.by_id) <= _MAX_RECORDS_ALL_SHOWN:
            for record in self.records.by_id.values():
                self.links.link_to(record)
        is_small_sweep = len(self.records.by_id) <= SMALL_STORE and any(each.kind == "sweep" for each in self.chapters)
        if is_small_sweep and len(self._points_of) > _MAX_RECORD_PAGES_OF_SMALL_STORE:
            every = sorted(self.links.linked.items(), key=lambda entry: entry[1].experiment)
            body = self.render("records.html", name="all experiments", entries=every, shown=0, count=0)
            return self.add(f"records/{PAGE}", "Records", body)
        entries: dict[str, list[tuple[str, Record]]] = {name: [] for name in self._points_of}
        for anchor, record in self.links.linked.items():
            entries.setdefault(record.experiment, []).append((anchor, record))
        paths, listed = Paths(), []
        for name, own in sorted(entries.items()):
            count = len(self._points_of.get(name, ()))
            body = self.render(
                "records.html", name=name, entries=own, shown=len({each.id for _, each in own}), count=count
            )
            document = self.add(f"records/{paths.stem_for(name)}.html", f"Records of {name}", body, name)
            listed.append((document, plural(count, "point")))
        return self._add_listing("records", "Records", "Each experiment's records are on a page of their own.", listed)

    def add_whole(self, sources: list[Source], named_items: Sequence[Item]) -> None:
        front = self.add(PAGE, _TITLE, "", "Overview")
        opening = [front]
        self.navigation.append(("", opening))
        self._add_chapters("sweeps", "Your sweeps", ["sweep"])
        self._add_chapters("", "Comparisons", ["choose", "peers"])
        self._add_chapters("papers", "Papers", ["paper"])
        if named_items:
            opening.append(self._add_named_items(named_items))
        for chapter in self.chapters:
            if chapter.kind == "points":
                self._add_experiments(chapter)
        summary = summarize_store(self.contents, list(self.records.by_id.values()))
        papers = list(self._papers.values())
        front.body = self.render("index.html", front=front_of(self.chapters, papers, summary, self.records))
        store = self.add("store.html", "About the data", self.render("store.html", store=summary))
        bibliography = self.add("sources.html", "Sources", self.render("sources.html", sources=sources))
        self.navigation.append(("Data", [store, self._add_records(), bibliography, self._measurements]))

    def add_items(self, sources: list[Source]) -> None:
        """One document, with its records."""
        used = [self.records.by_id[point_id] for point_id in sorted(self.records.used)]
        store = summarize_store(self.contents, used)
        body = self.render("items.html", chapters=self.chapters, sources=sources, store=store)
        for record in used:
            self.links.link_to(record)
        self.add(PAGE, _TITLE, body + self.render("item_records.html", entries=list(self.links.linked.items())))


def write_site(
    folder: Path,
    chapters: list[Chapter],
    records: Records,
    contents: Contents,
    sources: list[Source],
    is_whole: bool,
    measurements: str,
    named_items: Sequence[Item] = (),
) -> None:
    """Every page of a report, or else the one of a few items. `measurements` is the name of the tidy table's file."""
    gathered = _Site(chapters, records, contents, measurements)
    if is_whole:
        gathered.add_whole(sources, named_items)
    else:
        gathered.add_items(sources)
    site.write_pages(gathered.documents, gathered.environment, folder, navigation=gathered.navigation)
