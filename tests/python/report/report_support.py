"""Made-up records, so that the report's tests need no driver."""

import csv
import functools
import re
from pathlib import Path
from urllib.parse import unquote

from msgspec.structs import replace

from cryptosweep.analysis.cells import Records
from cryptosweep.families import experiment_named
from cryptosweep.inputs import published
from cryptosweep.inputs.points import make_point
from cryptosweep.model.budget import Budget
from cryptosweep.model.record import Metric, Provenance, Record
from cryptosweep.model.security import Security
from cryptosweep.report.chapters import script_of
from cryptosweep.report.page import write_site
from cryptosweep.report.report import write_pages
from cryptosweep.report.scope import site_scope
from cryptosweep.report.sections import item_section
from cryptosweep.store.contents import Contents, Entry
from cryptosweep.store.integrity import to_json
from cryptosweep.store.store import Store
from cryptosweep.store.sweep_list import SweepList
from cryptosweep.store.table import write_measurements


def point(experiment, **values):
    return make_point(experiment_named(experiment), values, Budget())


def made_up(point, label=None, **seconds):
    return Record(
        id=point.id,
        experiment=point.experiment.name,
        params=point.params,
        derived={},
        status="ok",
        reason=None,
        output=None,
        digests={},
        security=Security(bits=127.9, standing="sound", **label or {}),
        metrics={name: Metric(value, "s", "measured", quality="steady") for name, value in seconds.items()},
        provenance=Provenance(cpu="a CPU", build=point.experiment.family, started="2020-01-01T00:00:00.000000Z"),
    )


def with_time(record, metric, **fields):
    return replace(record, metrics=record.metrics | {metric: replace(record.metrics[metric], **fields)})


def disturbed(record, metric):
    return with_time(record, metric, quality="disturbed")


def older(record):
    """As the first release measured it."""
    return replace(record, metrics={name: replace(each, quality=None) for name, each in record.metrics.items()})


def with_size(record, metric, size):
    return replace(record, metrics=record.metrics | {metric: Metric(size, "B", "measured")})


def measured_on(record, **facts):
    return replace(record, provenance=replace(record.provenance, **facts))


def stored(*records):
    return Records({record.id: record for record in records})


def contents_of(*records, folder="store"):
    store = Store(Path(folder))
    store.points.mkdir(parents=True, exist_ok=True)
    for record in records:
        store.add(record)
    return store.read()


def write_site_pages(contents, out):
    """A site's pages without its tables and figures, which take longer."""
    write_measurements(Path("measurements.csv"), contents)
    write_pages(contents, out, site_scope(contents, SweepList()), Path("measurements.csv"))


def section_of(name, *records):
    (item,) = published.items_named(name)
    return item_section(published.paper(item.paper), item, script_of(item.paper).layout_of(item), stored(*records))


def site_of(chapters, records, folder=Path(), sources=()):
    """The pages alone, in folder/out. The records are never on disk."""
    entries = [Entry.of(each, to_json(each).encode(), "store/points/all.jsonl", n) for n, each in enumerate(records, 1)]
    contents = Contents(entries)
    write_site(folder / "out", chapters, Records(contents.records), contents, list(sources), True, "measurements.csv")
    return folder / "out"


def broken_links(out):
    """Those to a file or anchor that the report lacks, or that lies outside it."""
    ids_in = functools.cache(lambda path: set(re.findall(r' id="([^"]+)"', path.read_text())))
    broken = set()
    for page in Path(out).rglob("*.html"):
        for link in set(re.findall(r' (?:href|src)="(?!https://)([^"]*)"', page.read_text())):
            file, _, anchor = link.partition("#")
            path = (page.parent / unquote(file) if file else page).resolve()
            if (
                not path.is_relative_to(Path(out).resolve())
                or not path.is_file()
                or (anchor and anchor not in ids_in(path))
            ):
                broken.add(link)
    return broken


def table(name, report="out"):
    with open(f"{report}/tables/{name}.csv") as file:
        return list(csv.DictReader(file))


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
