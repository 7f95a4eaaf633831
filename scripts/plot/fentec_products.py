"""Inner products beyond the FENTEC report: over many clients, and with entries too large for a logarithm."""

from collections.abc import Iterable

from cryptosweep.analysis.cells import Records, cell_of, is_on_one_core, numeric, subject_of
from cryptosweep.model.record import TOTALS, Record
from cryptosweep.report.figures import Panel
from cryptosweep.report.grouping import best_sampled
from cryptosweep.report.sections import Section
from cryptosweep.report.tables import Table
from cryptosweep.store.labels import security_of

#: Records with their curve's name and their place on the x axis.
Placed = list[tuple[str, int, Record]]

_WITH_AUTHORITY = ("multi-input-ddh", "multi-input-ddh-ec", "multi-input-paillier")
_NEIGHBOURS = ("fh-multi-ipe", "decentralized-ddh", "dmcfe")
_UNITS = dict.fromkeys(TOTALS.values(), "ms") | {"function_key": "B", "ciphertext": "B"}
_TABLES = ("precompute", "logarithm_table", "key_tables", "function_key_tables")
_MIN_BITS = 15
_TOTALS = "A total includes storing the step's result, or for decrypt loading the ciphertext, and no reusable table."


def _comparable(records: Iterable[Record], sizing: set[str]) -> list[Record]:
    """Those with totals, on one core, and with no parameter changed but these."""
    return [
        record
        for record in records
        if not record.has_older_times
        and subject_of(record.experiment, record.params).keys() <= sizing
        and is_on_one_core(record)
    ]


def _costs(x: str, placed: Placed, units: dict[str, str]) -> tuple[Table, list[Panel]]:
    table = Table(["scheme", x, "security (bits)"])
    titles = {metric: metric.replace("_", " ") for metric in (*units, *_TABLES)}
    panels = {metric: Panel(x, f"{titles[metric]} ({unit})", log_x=True) for metric, unit in units.items()}
    for name, size, record in placed:
        level = security_of(record).level
        for metric, title in titles.items():
            cell = cell_of(record, metric, units.get(metric, "ms"))
            table.put((name, str(size), level), title, cell)
            if metric in panels:
                panels[metric].add(f"{name} ({level} bits)", size, cell)
    return table, [panel for panel in panels.values() if panel.series]


def _clients(record: Record) -> int:
    return int(numeric(record.params["length"]))


def _many_clients(records: Records) -> Section:
    counts = set(map(_clients, _comparable(records.good(*_WITH_AUTHORITY), {"length"})))
    placed = [
        (name, _clients(record), record)
        for name in (*_WITH_AUTHORITY, *_NEIGHBOURS)
        for record in best_sampled(_comparable(records.good(name), {"length"}), _clients)
        if _clients(record) in counts
    ]
    caption = "One entry of up to 1000 in size from each client. Times and sizes are for all clients, on one core."
    remark = (
        f"{_TOTALS} decentralized-ddh and dmcfe have no authority, so each pair of their clients agrees on a key in "
        "setup, and a function key is all the clients' shares, without y. Only dmcfe has labels, and only fh-multi-ipe "
        "hides the function."
    )
    table, figure = _costs("clients", placed, _UNITS)
    for panel in figure:
        panel.ticks_at_points = True
    return Section("fentec-multi-input", "Many clients", caption, table, figure, remark, command="run multi-input")


def _entry_bits(record: Record) -> int:
    """The least b for which the bound is at most 2^b."""
    if record.params.get("bound_bits") is not None:
        return int(numeric(record.params["bound_bits"]))
    return (int(numeric(record.params["bound"])) - 1).bit_length()


def _large_entries(records: Records) -> Section:
    found = _comparable(records.good("ipfe-paillier", "ipfe-ring-lwe"), {"length", "bound", "bound_bits"})
    # The report's own tables vary the bound of a single entry.
    large = [record for record in found if _entry_bits(record) >= _MIN_BITS and record.params["length"] != 1]
    placed = [
        (f"{record.experiment}, length {record.params['length']}", _entry_bits(record), record)
        for record in best_sampled(large, lambda each: (each.experiment, each.params["length"], _entry_bits(each)))
    ]
    caption = "The two practical schemes that need no logarithm, as the entries of x and y grow. One core."
    remark = f"{_TOTALS} Ring-LWE takes entries up to 2^40, and its ring and modulus grow with them."
    units = dict.fromkeys(TOTALS.values(), "ms") | {"master_public_key": "B", "ciphertext": "B"}
    table, figure = _costs("bits of the bound", placed, units)
    return Section("fentec-large-entries", "Large entries", caption, table, figure, remark, command="run large-entries")


def own_sections(records: Records) -> list[Section]:
    return [_many_clients(records), _large_entries(records)]
