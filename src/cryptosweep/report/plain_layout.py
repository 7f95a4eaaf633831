"""How a paper that has no script of its own is laid out: by what its catalogue and its rows say."""

from ..analysis.cells import Records
from ..inputs import published
from ..inputs.published import Item, Row
from ..model.errors import BadInput
from .sections import Layout, Section, keys, metric_title


def _scheme(row: Row) -> str:
    return ", ".join(filter(None, (row.scheme, row.implementation)))


def _is_number(text: str) -> bool:
    return text.replace(".", "", 1).isdigit()


def layout_of(item: Item) -> Layout:
    paper = published.paper(item.paper)
    if not (rows := paper.rows(item)):
        raise BadInput(f"{paper.mapping_file}: {item.item} has no cells; give it `data_from` or `unprinted`")
    names = dict.fromkeys(name for row in rows for name in row.parameters)
    varying = keys(*(name for name in names if len({row.parameters.get(name) for row in rows}) > 1))
    if not item.is_figure:
        return Layout({"scheme": _scheme} | varying)
    if not all(_is_number(row.parameters.get(item.x_axis, "")) for row in rows):
        raise BadInput(
            f"{paper.folder / published.CATALOGUE}: the x_axis of {item.item} must be a number of every cell"
        )
    places = [float(row.parameters[item.x_axis]) for row in rows]
    others = [name for name in varying if name != item.x_axis]
    return Layout(
        {"scheme": _scheme} | varying,
        curve=lambda row: ", ".join(
            [_scheme(row), *(f"{n}={row.parameters[n]}" for n in others if n in row.parameters)]
        ),
        panel=lambda row: f"{metric_title(row)} ({row.unit})",
        x_label=item.x_axis,
        log_x=0 < 20 * min(places) <= max(places),
    )


def own_sections(_records: Records) -> list[Section]:
    return []
