"""Writes a report: index.html, tables/, figures/ and records/."""

from pathlib import Path

from ..sweep import files, published
from ..sweep.contents import Contents
from ..sweep.families import Json
from ..sweep.outputs import report_folder
from ..sweep.reading import as_shown
from . import choosing, page
from .cells import Records
from .claims import claims_of, judge
from .defaults import experiment_section
from .figures import write_figures
from .papers import module_of
from .scaling import strong_scaling
from .sections import Chapter, item_section
from .table_files import write_table


def _paper_chapter(name: str, wanted: list[published.Item], records: Records) -> Chapter:
    paper = published.paper(name)
    module = module_of(name)
    items = [item for item in paper.items.values() if not wanted or item in wanted]
    sections = [item_section(paper, item, module.layout_of(item), records) for item in items]
    if not wanted:
        sections += module.own_sections(records)
    machine = " and ".join({item.machine: None for item in paper.items.values() if item.machine})
    introduction = f"{paper.mapping['credit']}. Published times are from other hardware: {machine}."
    return Chapter(name, paper.mapping["title"], introduction, sections, paper.mapping.get("warning", ""))


def _choosing_chapter(records: Records) -> Chapter:
    sections = [choosing.inner_products(records), choosing.attribute_based(records), strong_scaling(records)]
    return Chapter("choose", "Which scheme should I use?", "Views across the papers. Every number is ours.", sections)


def _write_tables_and_figures(chapters: list[Chapter], out: Path) -> None:
    sections = [section for chapter in chapters for section in chapter.sections if section.table.rows]
    for section in sections:
        for suffix, table in (("", section.table), ("-text", section.text_table), ("-terms", section.preface)):
            if table:
                write_table(table, out / "tables", section.name + suffix)
    write_figures({section.name: section.figure for section in sections if section.figure}, out / "figures")


def _write_items(wanted: list[published.Item], records: Records, contents: Contents, out: Path) -> None:
    chapters = [_paper_chapter(name, wanted, records) for name in sorted({item.paper for item in wanted})]
    _write_tables_and_figures(chapters, out)
    shown = [record for point_id, record in records.by_id.items() if point_id in records.used]
    files.write_text(out / "index.html", page.items_page(chapters, shown, contents))


def _write_whole(records: Records, contents: Contents, out: Path) -> None:
    by_experiment: dict[str, list[Json]] = {}
    for record in records.by_id.values():
        by_experiment.setdefault(record["experiment"], []).append(record)
    sections = [experiment_section(name, by_experiment[name]) for name in sorted(by_experiment)]
    points = Chapter("points", "All points", "Everything in the store, by experiment.", sections)
    chapters = [_choosing_chapter(records), *(_paper_chapter(name, [], records) for name in published.paper_names())]
    is_users_own = 2 * len(records.used) < len(records.by_id)
    chapters.insert(0 if is_users_own else len(chapters), points)
    judgements = {name: [judge(claim, records) for claim in claims_of(name)] for name in published.paper_names()}

    _write_tables_and_figures(chapters, out)
    for path, text in page.record_pages(by_experiment).items():
        files.write_text(out / path, text)
    files.write_text(out / "index.html", page.whole_page(chapters, judgements, list(records.by_id.values()), contents))


def write_report(contents: Contents, out: Path, item_names: list[str]) -> None:
    """Of the named items alone, if any are named."""
    wanted = [item for name in item_names for item in published.items_named(name)]
    records = Records({point_id: as_shown(record) for point_id, record in contents.records.items()})
    with report_folder(out) as folder:
        if wanted:
            _write_items(wanted, records, contents, folder)
        else:
            _write_whole(records, contents, folder)
