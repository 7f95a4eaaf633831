"""The figure and table that set a sweep's schemes on one axis, where its file names none."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..analysis.cells import cell_of
from ..analysis.selection import grouped, is_number, varying_parameters
from ..model.experiment import Value
from ..model.record import TOTALS, Record
from ..model.views import FigureView, Page
from ..store.contents import Contents
from .default_metrics import plotted, ranked, tabulated
from .sections import Section
from .views import section_of

_BY_SCHEME = "experiment"


def _grids(records: list[Record]) -> Iterator[tuple[str, set[str]]]:
    """Experiments that were run over the same values of a parameter, after that parameter. The rest stand in a row."""
    axes: dict[str, dict[str, set[Value]]] = {
        own[0].experiment: {
            name: {record.params.get(name) for record in own} for name in varying_parameters(own) if name != "seed"
        }
        for own in grouped(records, lambda record: record.experiment)
    }

    def sharing(x: str, values: set[Value]) -> set[str]:
        return {experiment for experiment, own in axes.items() if values & own.get(x, set())}

    while choices := [axis for own in axes.values() for axis in own.items() if len(sharing(*axis)) > 1]:
        x, values = max(choices, key=lambda axis: (len(sharing(*axis)), all(map(is_number, axis[1])), len(axis[1])))
        members = sharing(x, values)
        yield x, members
        axes = {experiment: own for experiment, own in axes.items() if experiment not in members}
    yield _BY_SCHEME, {experiment for experiment, own in axes.items() if not own}


def _comparable(good: list[Record]) -> list[str]:
    """The metrics that several of the schemes have, with a step's total wherever they all have that."""
    newer = [record for record in good if not record.has_older_times]
    # Each family decided what is on an older record's clock, so only its sizes count.
    having = {
        (name, record.experiment): None
        for record in good
        for name, metric in record.metrics.items()
        if not metric.is_time or not record.has_older_times
    }
    shared = {name: None for name, count in Counter(name for name, _ in having).items() if count > 1}
    for step, total in TOTALS.items():
        is_whole = all(total in record.metrics for record in newer if step in record.metrics)
        shared.pop(step if is_whole else total, None)
    return ranked(shared)


def comparison_sections(name: str, contents: Contents, point_ids: Sequence[str], page: Page) -> list[Section]:
    """One for each grid that several experiments of the sweep share: NAME-schemes, NAME-schemes-2 and so on."""
    records = [contents.shown(contents.current[point_id]) for point_id in point_ids if point_id in contents.current]
    sections: list[Section] = []
    for x, members in _grids(records):
        own = [record for record in records if record.experiment in members]
        good = [record for record in own if record.is_ok]
        if not (metrics := tabulated(_comparable(good))):
            continue
        shown, remark = plotted({metric: [cell_of(record, metric) for record in good] for metric in metrics})
        number = f"-{len(sections) + 1}" if sections else ""
        view = FigureView(name=f"{name}-schemes{number}", x=x, y=shown, page=page)
        section = section_of(view, contents, [record.id for record in own])
        section.title = "The schemes side by side" if x == _BY_SCHEME else f"The schemes by {x}"
        section.remark = "\n".join(filter(None, [section.remark, remark]))
        sections.append(section)
    return sections
