"""Writes a report, whole or piece by piece: its pages, tables/, figures/, measurements.csv and sources.bib.

jinja2 and matplotlib are imported where they are needed, since a job that writes one table needs neither.
"""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from .. import files
from ..inputs import published
from ..model.errors import BadInput, resolve_name
from ..store.contents import Contents
from ..store.store import Store
from ..store.sweep_list import read_sweep_list
from ..store.table import MEASUREMENTS, require_room_for_store, write_measurements
from .assembly import Assembly
from .chapters import POINTS
from .outputs import files_in, holds_site, report_folder, require_own_report
from .scope import Scope, items_scope, site_scope, tell_of_missing_views, tell_of_renamed_views
from .sections import Chapter, Section
from .sources import bibliography, sources_of
from .table_files import write_table_files

_MAX_WORKERS = 4
_SOURCES = "sources.bib"


def write_report(
    contents: Contents,
    out: Path,
    item_names: Sequence[str],
    paper_names: Sequence[str] = (),
    stores: Sequence[Path] = (),
    is_narrowed: bool = False,
) -> list[str]:
    """Returns its files, relative to `out`. `stores` are those that the records are of, or some of if `is_narrowed`."""
    if item_names and not paper_names and not holds_site(out):
        scope = items_scope(item_names)
    else:
        sweep_list = read_sweep_list(stores)
        tell_of_renamed_views(sweep_list)
        papers = [resolve_name(name, published.paper_names(), "paper") for name in paper_names]
        scope = site_scope(contents, sweep_list, item_names, papers)
    require_own_report(out)
    # A store's table is no file of a report, and must go on showing that store.
    is_store = Store(out).points.is_dir()
    shares_table = is_store and not is_narrowed and len(stores) == 1 and out.samefile(stores[0])
    table_name = f"report-{MEASUREMENTS}" if is_store and not shares_table else MEASUREMENTS
    if shares_table:
        require_room_for_store(Store(out))
    assembly = Assembly(contents, scope)
    shown = assembly.chapters()
    with report_folder(out, lambda name: scope.is_site or name.endswith(".html")) as folder:
        _write_sections(shown, folder, min(_MAX_WORKERS, len(os.sched_getaffinity(0))))
        _write_pages(shown, assembly, folder, table_name)
        if shares_table:
            write_measurements(out / table_name, contents)
        else:
            write_measurements(folder / table_name, contents if scope.is_site else _used(assembly))
        written = files_in(folder)
    tell_of_missing_views((scope.sweeps[chapter.name] for chapter in shown if chapter.kind == "sweep"), out)
    return written


def write_chapter(contents: Contents, out: Path, scope: Scope, chapter: str, workers: int) -> list[str]:
    """A paper's tables and figures, or for POINTS all that are no paper's."""
    assembly = Assembly(contents, scope)
    shown = assembly.chapters(with_papers=False) if chapter == POINTS else [assembly.paper(chapter)]
    with report_folder(out) as folder:
        _write_sections(shown, folder, workers)
        return files_in(folder)


def write_pages(contents: Contents, out: Path, scope: Scope, table: Path) -> list[str]:
    """All that `write_chapter` leaves of a site, with a copy of the records' table. It removes what is outdated."""
    assembly = Assembly(contents, scope)
    shown = assembly.chapters()
    filled = _filled(shown)
    current = {f"tables/{name}" for section in filled for name in section.tables}
    current |= {f"figures/{section.name}" for section in filled if section.figure}
    with report_folder(out, lambda name: name.rpartition(".")[0] not in current) as folder:
        _write_pages(shown, assembly, folder, MEASUREMENTS)
        shutil.copyfile(table, folder / MEASUREMENTS)
        return files_in(folder)


def write_table(contents: Contents, out: Path, scope: Scope, name: str) -> None:
    section = Assembly(contents, scope).section_with(name)
    if section is None:
        raise BadInput(f"the store has no points for the table {name}")
    with report_folder(out) as folder:
        write_table_files(section.tables[name], folder / "tables", name, section.page)


def write_figure(contents: Contents, out: Path, scope: Scope, name: str) -> None:
    from .drawing import write_figures

    section = Assembly(contents, scope).section_with(name)
    if section is None or section.name != name or not section.figure:
        raise BadInput(f"there is nothing to draw for {name}: it is only a table, or the store has too few points")
    with report_folder(out) as folder:
        write_figures([section], folder / "figures", workers=1)


def _used(assembly: Assembly) -> Contents:
    return Contents(entry for key in sorted(assembly.records.used) for entry in assembly.contents.entries[key])


def _filled(shown: list[Chapter]) -> list[Section]:
    """Those that have files. A sweep's chapter may share one with the experiments'."""
    return list(
        {
            each.name: each for chapter in shown for each in chapter.sections if each.table.rows and each.has_files
        }.values()
    )


def _write_sections(shown: list[Chapter], folder: Path, workers: int) -> None:
    filled = _filled(shown)
    for section in filled:
        for name, table in section.tables.items():
            write_table_files(table, folder / "tables", name, section.page)
    if figures := [section for section in filled if section.figure]:
        from .drawing import write_figures

        write_figures(figures, folder / "figures", workers)


def _write_pages(shown: list[Chapter], assembly: Assembly, folder: Path, table_name: str) -> None:
    from .page import write_site

    records, is_site = assembly.records, assembly.scope.is_site
    experiments = {records.by_id[key].experiment for key in (records.by_id if is_site else records.used)}
    sources = sources_of(experiments, [chapter.name for chapter in shown if chapter.kind == "paper"])
    files.write_text(folder / _SOURCES, bibliography(sources))
    write_site(folder, shown, records, assembly.contents, sources, is_site, table_name, assembly.scope.named_items)
