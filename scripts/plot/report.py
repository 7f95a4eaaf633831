"""Writes a report: index.html, tables/ and figures/."""

import importlib
import shlex
import sys
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import jinja2

from ..sweep import files, published
from ..sweep.families import Json
from ..sweep.status import PROGRAM, is_stale, words_of
from ..sweep.store import FINE, Store, cpu_models
from .cells import Cell, Records
from .defaults import experiment_section
from .figures import FORMATS, write_figure
from .sections import Section, item_section
from .table_files import write_table
from .tables import TEXT, Footnotes

_MOST_ROWS_ON_PAGE = 200


@dataclass(frozen=True)
class Chapter:
    title: str
    introduction: str
    sections: list[Section]
    warning: str = ""


def _read(stores: list[Store]) -> dict[str, Json]:
    records: dict[str, Json] = {}
    for store in stores:
        contents = store.read()
        for place, damage in contents.damaged.items():
            print(f"{place} is damaged ({damage}), and left out", file=sys.stderr)
        for point_id, record in contents.records.items():
            if record["status"] != "skipped" or point_id not in records:
                records[point_id] = record
    return records


def _paper_chapter(name: str, wanted: list[published.Item], records: Records) -> Chapter:
    paper = published.paper(name)
    module = importlib.import_module(f"{__package__}.{name}")
    items = [item for item in paper.items.values() if not wanted or item in wanted]
    sections = [item_section(paper, item, module.layout_of(item), records) for item in items]
    if not wanted:
        sections += module.own_sections(records)
    machine = " and ".join({item.machine: None for item in paper.items.values() if item.machine})
    introduction = f"{paper.mapping['credit']}. Published times are from other hardware: {machine}."
    return Chapter(paper.mapping["title"], introduction, sections, paper.mapping.get("warning", ""))


def _experiments_chapter(records: Records) -> Chapter:
    groups: dict[str, list[Json]] = {}
    for record in records.by_id.values():
        groups.setdefault(record["experiment"], []).append(record)
    sections = [experiment_section(name, groups[name]) for name in sorted(groups)]
    return Chapter("All points", "Everything in the store, by experiment.", sections)


def _coverage(section: Section) -> str:
    have = [cell.value is not None for cell in section.table.cells() if not cell.is_quoted]
    return "complete" if all(have) else "partial" if any(have) else "missing"


def _running_would_help(section: Section) -> bool:
    """Not so where all that is missing needs a library or hardware."""
    reasons = {cell.missing for cell in section.table.cells() if cell.value is None and not cell.is_quoted}
    return any(not reason.startswith("skipped") or "budget" in reason for reason in reasons)


def _tooltip(cell: Cell) -> str:
    lines = [cell.missing or cell.basis]
    if cell.spread:
        lines.append(f"samples from {cell.spread[0]:.4g} to {cell.spread[1]:.4g}")
    for record in cell.records:
        lines.append(f"record {record['id']}: {PROGRAM} one {shlex.join(words_of(record))}"[:300])
    return "\n".join(lines)


def _page(chapters: list[Chapter], records: list[Json]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.globals.update(
        text=TEXT,
        footnotes_of=Footnotes,
        coverage=_coverage,
        running_would_help=_running_would_help,
        tooltip=_tooltip,
        formats=FORMATS,
        program=PROGRAM,
        most_rows=_MOST_ROWS_ON_PAGE,
    )
    good = [record for record in records if record["status"] == "ok"]
    return environment.get_template("index.html").render(
        chapters=chapters,
        good=len(good),
        troubles=[(record, shlex.join(words_of(record))) for record in records if record["status"] not in FINE],
        skipped=sum(record["status"] == "skipped" for record in records),
        stale=sum(map(is_stale, good)),
        cpus=sorted(cpu_models(good)),
        builds=sorted({str(record["provenance"].get("build")) for record in good}),
        made=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
    )


def write_report(stores: list[Store], out: Path, item_names: list[str]) -> None:
    """Of the named items alone, if any are named."""
    wanted = [item for name in item_names for item in published.items_named(name)]
    records = Records(_read(stores))
    papers = [name for name in published.paper_names() if not wanted or any(item.paper == name for item in wanted)]
    chapters = [_paper_chapter(name, wanted, records) for name in papers]
    if not wanted:
        chapters.append(_experiments_chapter(records))
    for section in (section for chapter in chapters for section in chapter.sections):
        write_table(section.table, out / "tables", section.name)
        if section.text_table:
            write_table(section.text_table, out / "tables", f"{section.name}-text")
        if section.figure:
            write_figure(section.figure, out / "figures", section.name)
    shown = [record for point_id, record in records.by_id.items() if not wanted or point_id in records.used]
    files.write_text(out / "index.html", _page([chapter for chapter in chapters if chapter.sections], shown))
