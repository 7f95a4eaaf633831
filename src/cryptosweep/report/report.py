"""Writes a report, whole or piece by piece: index.html, tables/, figures/ and records/.

jinja2 and matplotlib are imported where they are needed, since a job that writes one table needs neither.
"""

import os
from pathlib import Path

from ..analysis.cells import Records
from ..analysis.ratios import ratios
from ..families import experiments
from ..inputs import published
from ..inputs.published import Item
from ..model.errors import BadInput
from ..model.record import Record
from ..store.contents import Contents
from ..store.labels import corrected
from . import chapters
from .chapters import CHOOSE, PEERS, POINTS, RECORD_INDEX, own_sections, script_of
from .defaults import experiment_section
from .outputs import report_folder, require_own_report
from .peers import peer_section
from .sections import Chapter, Section, item_section
from .sources import sources_of
from .table_files import write_table_files

_MAX_WORKERS = 4


def write_report(contents: Contents, out: Path, item_names: list[str]) -> None:
    """Of the named items alone, if any are named."""
    records = _records_in(contents)
    shown = _chapters(records, item_names)
    require_own_report(out)
    optional = [] if item_names else [file for chapter in shown for file in _possible_files(chapter.name)]
    with report_folder(out, optional + _possible_record_pages(records)) as folder:
        _write_pages(shown, records, contents, folder, is_whole=not item_names)
        sections = [section for chapter in shown for section in chapter.sections]
        _write_sections(sections, folder, min(_MAX_WORKERS, len(os.sched_getaffinity(0))))


def write_page(contents: Contents, out: Path, item_names: list[str]) -> None:
    """index.html and records/. The page of named items holds its records itself."""
    records = _records_in(contents)
    shown = _chapters(records, item_names)
    with report_folder(out, _possible_record_pages(records)) as folder:
        _write_pages(shown, records, contents, folder, is_whole=not item_names)


def write_chapter(contents: Contents, out: Path, chapter: str, workers: int) -> list[str]:
    """Its tables and figures. Returns their files, relative to `out`."""
    sections = _chapter(chapter, _records_in(contents)).sections
    with report_folder(out, _possible_files(chapter)) as folder:
        _write_sections(sections, folder, workers)
        return sorted(str(path.relative_to(folder)) for path in folder.glob("*/*"))


def write_table(contents: Contents, out: Path, name: str) -> None:
    section = _section_with(name, _records_in(contents))
    if section is None:
        raise BadInput(f"the store has no points for the table {name}")
    with report_folder(out) as folder:
        write_table_files(section.tables[name], folder / "tables", name)


def write_figure(contents: Contents, out: Path, name: str) -> None:
    from .drawing import write_figures

    section = _section_with(name, _records_in(contents))
    if section is None or section.name != name or not section.figure:
        raise BadInput(f"there is nothing to draw for {name}: it is only a table, or the store has too few points")
    with report_folder(out) as folder:
        write_figures([section], folder / "figures", workers=1)


def _records_in(contents: Contents) -> Records:
    return Records({point_id: corrected(record) for point_id, record in contents.records.items()})


def _by_experiment(records: Records) -> dict[str, list[Record]]:
    found: dict[str, list[Record]] = {}
    for record in records.by_id.values():
        found.setdefault(record.experiment, []).append(record)
    return found


def _item_section(item: Item, records: Records) -> Section:
    return item_section(published.paper(item.paper), item, script_of(item.paper).layout_of(item), records)


def _paper_chapter(name: str, records: Records, only: list[Item]) -> Chapter:
    paper = published.paper(name)
    sections = [_item_section(item, records) for item in paper.items.values() if not only or item in only]
    if not only:
        sections += [section for section in own_sections(name, records) if section.table.rows]
    machine = " and ".join({item.machine: None for item in paper.items.values() if item.machine})
    introduction = f"{paper.mapping.credit}."
    if paper.printed:
        introduction += f" Published times are from other hardware{f': {machine}' if machine else ''}."
    return Chapter(name, paper.mapping.title, introduction, sections, paper.mapping.warning)


def _chapter(name: str, records: Records) -> Chapter:
    if name == PEERS:
        found = ratios(records.by_id.values())
        introduction = "Other people's libraries, measured here in the same way as ours."
        return Chapter(PEERS, "Beside the peers", introduction, [peer_section(found)] if found else [], kind="peers")
    if name == CHOOSE:
        # An empty view is shown for the sake of the command that fills it.
        sections = [each for each in own_sections(CHOOSE, records) if each.table.rows or each.command]
        return Chapter(
            CHOOSE,
            "Which scheme should I use?",
            "Views across the papers. Every number is ours.",
            sections,
            kind="choose",
        )
    if name == POINTS:
        sections = [experiment_section(*each) for each in sorted(_by_experiment(records).items())]
        return Chapter(POINTS, "All points", "Everything in the store, by experiment.", sections, kind="points")
    return _paper_chapter(name, records, [])


def _chapters(records: Records, item_names: list[str]) -> list[Chapter]:
    if items := [item for name in item_names for item in published.items_named(name)]:
        return [_paper_chapter(name, records, items) for name in sorted({item.paper for item in items})]
    peers, *others, points = (_chapter(name, records) for name in chapters.chapter_names())
    is_users_own = 2 * len(records.used) < len(records.by_id)
    return [peers, points, *others] if is_users_own else [peers, *others, points]


def _section_with(name: str, records: Records) -> Section | None:
    """The section of a table or figure, unless the store has no points for it."""
    origin = chapters.origin_of(name)
    if origin.item:
        return _item_section(origin.item, records)
    if origin.experiment:
        own = _by_experiment(records).get(origin.experiment)
        sections = [experiment_section(origin.experiment, own)] if own else []
    elif origin.chapter == PEERS:
        sections = _chapter(PEERS, records).sections
    else:
        sections = own_sections(origin.chapter, records)
    return next((section for section in sections if name in section.tables and section.table.rows), None)


def _possible_files(chapter: str) -> list[str]:
    names = (name for name, _ in chapters.origins_in(chapter))
    return [file for name in names for file in chapters.table_files(name) + chapters.figure_files(name)]


def _possible_record_pages(records: Records) -> list[str]:
    return [RECORD_INDEX, *map(chapters.page_of, {*experiments(), *_by_experiment(records)})]


def _write_sections(sections: list[Section], folder: Path, workers: int) -> None:
    filled = [section for section in sections if section.table.rows]
    for section in filled:
        for name, table in section.tables.items():
            write_table_files(table, folder / "tables", name)
    if figures := [section for section in filled if section.figure]:
        from .drawing import write_figures

        write_figures(figures, folder / "figures", workers)


def _write_pages(shown: list[Chapter], records: Records, contents: Contents, folder: Path, is_whole: bool) -> None:
    from . import page

    sources = sources_of(_by_experiment(records) if is_whole else [], [chapter.name for chapter in shown])
    shown = [chapter for chapter in shown if chapter.sections]
    page.write_site(folder, shown, records, contents, sources, is_whole, "measurements.csv")
