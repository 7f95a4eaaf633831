"""FENTEC's traffic heatmap: the decrypted map, and its cost beside that of one inner product under dmcfe."""

from cryptosweep.analysis.cells import (
    Cell,
    Records,
    cell_of,
    computed_from,
    is_on_one_core,
    numeric,
    sampling_rank,
    subject_of,
)
from cryptosweep.model.record import Record
from cryptosweep.report.figures import Panel
from cryptosweep.report.grouping import best_sampled
from cryptosweep.report.sections import Section
from cryptosweep.report.tables import Table

_COMMAND = "run heatmap"
#: These do not grow with the map.
_ONCE = {"setup_client": "ms", "keygen_client": "ms"}
_FOR_EACH_PLACE = {"encrypt_client": "ms", "decrypt_total": "ms", "ciphertext": "B"}


def _on_one_core(records: Records, experiment: str, *varying: str) -> list[Record]:
    """Today's records that differ from the defaults only in these parameters, and in how they were sampled."""
    return [
        record
        for record in records.good(experiment)
        if subject_of(experiment, record.params).keys() <= set(varying)
        and is_on_one_core(record)
        and not record.has_older_times
    ]


def _size(heatmap: Record) -> tuple[float, float]:
    return numeric(heatmap.derived["places"]), numeric(heatmap.params["travellers"])


def _costs(records: Records) -> Section:
    table = Table(["point", "clients"])
    panels = {
        metric: Panel("clients", f"{metric.replace('_', ' ')} ({unit})", log_x=True, ticks_at_points=True)
        for metric, unit in ({"setup_client": "ms"} | _FOR_EACH_PLACE).items()
    }

    def show(label: str, clients: float, metric: str, cell: Cell) -> None:
        table.put((label, str(clients)), metric.replace("_", " "), cell)
        if metric in panels:
            panels[metric].add(label, clients, cell)

    heatmaps = best_sampled(_on_one_core(records, "heatmap", "travellers", "side"), _size)
    largest = max((_size(record)[0] for record in heatmaps), default=0)
    shown = {_size(record)[1]: record for record in heatmaps if _size(record)[0] == largest}
    sums = [record for record in _on_one_core(records, "dmcfe", "length", "bound") if record.params["bound"] == 1]
    for clients, record in shown.items():
        for metric, unit in (_ONCE | _FOR_EACH_PLACE).items():
            show(f"heatmap of {largest} places", clients, metric, cell_of(record, metric, unit))
    for clients, record in shown.items():
        for metric, unit in _FOR_EACH_PLACE.items():
            whole = cell_of(record, metric, unit)
            show("heatmap, for each place", clients, metric, computed_from([whole], numeric(whole.value) / largest))
    for record in best_sampled(sums, lambda record: record.params["length"]):
        if (clients := numeric(record.params["length"])) in shown:
            for metric, unit in (_ONCE | _FOR_EACH_PLACE).items():
                show("dmcfe, one inner product", clients, metric, cell_of(record, metric, unit))
    return Section(
        "fentec-heatmap",
        "A traffic heatmap",
        "Each traveller is a client of dmcfe, and encrypts for each place of a made-up city whether they passed it.",
        table,
        [panel for panel in panels.values() if panel.series],
        "One core. A time that ends in client is one traveller's, and the ciphertext is all of theirs. "
        "The inner product's entries and weights are drawn from -1, 0 and 1, where the heatmap's weights are all 1.",
        command=_COMMAND,
    )


def _maps(records: Records) -> Section:
    table = Table(["row"])
    figure = []
    if found := records.good("heatmap"):
        record = max(found, key=lambda each: (_size(each), sampling_rank(each)))
        side, series = int(numeric(record.params["side"])), record.series["heatmap"]
        counts = [[0.0] * side for _ in range(side)]
        for row, column, count in zip(series["row"], series["column"], series["travellers"], strict=True):
            counts[int(numeric(row))][int(numeric(column))] = numeric(count)
        for y in reversed(range(side)):
            for x in range(side):
                table.put([str(y)], str(x), Cell("count", counts[y][x], "measured", records=(record,)))
        title = f"{record.params['travellers']} made-up trips"
        figure.append(Panel("column", "row", title, shades=counts, shade_label="travellers who passed"))
    caption = "How many made-up trips passed each place, as decrypted, on the first day of the largest point."
    return Section("fentec-heatmap-counts", "The decrypted heatmap", caption, table, figure, command=_COMMAND)


def own_sections(records: Records) -> list[Section]:
    return [_costs(records), _maps(records)]
