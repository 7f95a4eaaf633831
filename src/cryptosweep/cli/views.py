"""What `plot` and `table` share: their options, reading the stores, and writing what was asked for."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..analysis.selection import names_machines
from ..families import experiments
from ..inputs.values import split_assignment
from ..inputs.view_names import Names, page_named, size_to_extrapolate, split_names
from ..model import quantities
from ..model.errors import BadInput, error_context, warn
from ..model.views import FigureView, TableView
from ..report.chapters import FIGURE_FORMATS
from ..report.table_files import TABLE_SUFFIXES, write_table_file
from ..report.text_tables import terminal_lines
from ..report.views import section_of
from ..store.contents import Contents
from ..store.labels import corrected
from ..store.reading import read_stores, tell_of_damage, tell_of_machines
from ..store.store import DEFAULT_STORE, Store
from ..store.table import MEASUREMENTS
from ..toolchain.descriptions import use_families

FIGURE_SUFFIXES = tuple(f".{suffix}" for suffix in FIGURE_FORMATS)

StoresArgument = Annotated[
    list[Path] | None, Argument(metavar="[DIR]...", help="The stores; results/local by default.")
]
WhereOption = Annotated[
    list[str] | None, Option(metavar="key=v1,v2", help="Only the records with one of these values; may be repeated.")
]
FitOption = Annotated[bool, Option("--fit", help="Fit a power law, and give its exponent with a 95% interval.")]
ExtrapolateOption = Annotated[
    list[str] | None, Option(metavar="SIZE,...", help="Predict from the fit at these sizes, which were not run.")
]
HistoryOption = Annotated[
    bool, Option("--history", help="Also the records that were replaced: earlier commits and other machines.")
]
PageOption = Annotated[str, Option(metavar="lncs|acm|ieee", help="The paper's layout, for the width and the fonts.")]


def require_outputs(paths: list[Path], suffixes: tuple[str, ...], folders: list[Path] | None) -> None:
    """None may take the place of a file of the stores that are read."""
    stores = [Store(folder) for folder in folders or [DEFAULT_STORE]]
    kept = [each for store in stores for each in (store.points, store.history, store.directory / MEASUREMENTS)]
    for path in paths:
        if taken := [each for each in kept if path.resolve().is_relative_to(each.resolve())]:
            raise BadInput(f"--out: {taken[0]} belongs to the store; name another place")
        if path.is_dir() or path.suffix.lower() not in suffixes:
            raise BadInput(f"--out: {path} must be a file that ends in {', '.join(suffixes[:-1])} or {suffixes[-1]}")


def read(folders: list[Path] | None, machine: str | None, family: list[Path] | None) -> tuple[Contents, Names]:
    """With the names that their records have."""
    use_families(family or [])
    contents = read_stores([Store.existing(folder) for folder in folders or [DEFAULT_STORE]], machine)
    tell_of_damage(contents)
    if not contents.entries:
        raise BadInput("there are no records")
    present = sorted({entry.facts.experiment for entry in contents.everything()})
    known = [experiments()[name] for name in present if name in experiments()]
    return contents, Names(known, (corrected(entry.record) for entry in contents.everything()))


def listed(option: str, texts: list[str], resolve: Callable[[str], str]) -> list[str]:
    """The names of an option that may be repeated, and may have commas."""
    with error_context(option):
        names = list(dict.fromkeys(resolve(name) for text in texts for name in split_names(text)))
        if texts and not names:
            raise BadInput("the list is empty")
    return names


def _conditions(words: list[str], names: Names) -> dict[str, list[str]]:
    conditions: dict[str, list[str]] = {}
    for name, text in map(split_assignment, words):
        key = names.key(name.strip())
        conditions.setdefault(key, []).extend(names.values(key, text))
    return conditions


def _sizes(texts: list[str]) -> list[float]:
    for text in texts:
        quantities.refuse_split_number(text)
        if quantities.could_be_one_number(text, 1e100):
            warn(f"--extrapolate {text} is read as {text.count(',') + 1} sizes, and not as {text.replace(',', '')}")
    return [size_to_extrapolate(size) for text in texts for size in text.split(",")]


def common_fields(
    names: Names, along: str, where: list[str], fit: bool, extrapolate: list[str], page: str
) -> dict[str, Any]:
    """`along` is the key that a fit would run along."""
    with error_context("--where"):
        conditions = _conditions(where, names)
    with error_context("--extrapolate"):
        sizes = _sizes(extrapolate)
    with error_context("--extrapolate" if sizes else "--fit"):
        if fit or sizes:
            names.require_number(along)
    with error_context("--page"):
        return {"where": conditions, "fit": fit or bool(sizes), "extrapolate": sizes, "page": page_named(page)}


def show(view: FigureView | TableView, contents: Contents, paths: list[Path]) -> int:
    """In each file, or else as a table on the terminal."""
    section = section_of(view, contents)
    figures = [path for path in paths if path.suffix.lower() in FIGURE_SUFFIXES]
    if figures and not section.figure:
        raise BadInput(f"there is nothing to draw. {section.remark}")
    if not view.history and not names_machines(view):
        tell_of_machines(contents)
    try:
        if figures:
            from ..report.drawing import write_figure  # matplotlib is slow to import

            write_figure(section.figure, figures, view.page)
        for path in paths:
            if path.suffix.lower() in TABLE_SUFFIXES:
                write_table_file(section.table, path, view.page)
    except OSError as error:
        raise BadInput(f"--out: cannot write {error.filename}: {error.strerror}") from None
    lines = [*section.remark.splitlines(), *(f"Wrote {path}" for path in paths)]
    print(*([] if paths else terminal_lines(section.table)), *lines, sep="\n")
    return 0
