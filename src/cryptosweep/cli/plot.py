"""`cryptosweep plot`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..model.errors import BadInput, error_context
from ..model.views import DEFAULT_PAGE, FigureView
from ..report.table_files import TABLE_SUFFIXES
from ..store.scan import collector_paused
from . import views
from .options import FamilyOption, MachineOption

_X = "A parameter, a metric or experiment; with --history also commit, build, machine, host or started."
_SERIES = "A curve for each of its values. Records that differ in anything else get curves of their own."
_OUT = ".pdf, .svg or .png, or .csv, .tex or .md for its numbers; may be repeated. Without it they are printed."


@collector_paused()
def command(
    x: Annotated[str, Option("--x", metavar="KEY", help=_X)],
    y: Annotated[list[str], Option("--y", metavar="METRIC,...", help="A panel for each.")],
    stores: views.StoresArgument = None,
    series: Annotated[list[str] | None, Option(metavar="KEY,...", help=_SERIES)] = None,
    where: views.WhereOption = None,
    fit: views.FitOption = False,
    extrapolate: views.ExtrapolateOption = None,
    history: views.HistoryOption = False,
    page: views.PageOption = DEFAULT_PAGE,
    machine: MachineOption = None,
    family: FamilyOption = None,
    out: Annotated[list[Path] | None, Option(metavar="FILE", help=_OUT)] = None,
) -> int:
    """Draw a figure for a paper from stored records; measures nothing."""
    views.require_outputs(out or [], (*views.FIGURE_SUFFIXES, *TABLE_SUFFIXES), stores)
    contents, names = views.read(stores, machine, family)
    along, *others = views.listed("--x", [x], names.axis)
    if others:
        raise BadInput(f"--x: a figure has one x; name {others[0]} under --series")
    metrics = views.listed("--y", y, names.metric)
    with error_context("--y"):
        for name in metrics:
            names.require_number(name)
    view = FigureView(
        name="figure",
        x=along,
        y=metrics,
        series=views.listed("--series", series or [], names.key),
        history=history,
        **views.common_fields(names, along, where or [], fit, extrapolate or [], page),
    )
    return views.show(view, contents, out or [])
