"""`cryptosweep table`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..model.views import DEFAULT_PAGE, TableView
from ..report.table_files import TABLE_SUFFIXES
from ..store.scan import collector_paused
from . import views
from .options import FamilyOption, MachineOption

_ROWS = "The row headings. Whatever else tells records apart is added. A fit runs along the last."
_OUT = ".tex, .csv or .md; may be repeated. Without it the table is printed."


@collector_paused()
def command(
    rows: Annotated[list[str], Option(metavar="KEY,...", help=_ROWS)],
    columns: Annotated[list[str], Option(metavar="METRIC,...", help="Metrics, or keys such as security_bits.")],
    stores: views.StoresArgument = None,
    where: views.WhereOption = None,
    fit: views.FitOption = False,
    extrapolate: views.ExtrapolateOption = None,
    history: views.HistoryOption = False,
    page: views.PageOption = DEFAULT_PAGE,
    machine: MachineOption = None,
    family: FamilyOption = None,
    out: Annotated[list[Path] | None, Option(metavar="FILE", help=_OUT)] = None,
) -> int:
    """Make a table for a paper from stored records; measures nothing."""
    views.require_outputs(out or [], TABLE_SUFFIXES, stores)
    contents, names = views.read(stores, machine, family)
    keys = views.listed("--rows", rows, names.key)
    view = TableView(
        name="table",
        rows=keys,
        columns=views.listed("--columns", columns, names.metric),
        history=history,
        **views.common_fields(names, keys[-1], where or [], fit, extrapolate or [], page),
    )
    return views.show(view, contents, out or [])
