"""Universal circuits beside fixed ones, and controlled functional encryption beside the one-key scheme."""

from cryptosweep.analysis.cells import Records, cell_of, comparable_metric, is_on_one_core, numeric, subject_of
from cryptosweep.model.experiment import Params
from cryptosweep.model.record import Record
from cryptosweep.report.figures import Panel
from cryptosweep.report.grouping import best_sampled
from cryptosweep.report.sections import TOTALS_REMARK, Section
from cryptosweep.report.tables import Table

_UNITS = {"encrypt": "ms", "keygen": "ms", "decrypt": "ms", "ciphertext": "B", "function_key": "B"}
_BITS_OF_X = 64


def _curve(records: Records, experiment: str, axis: str, others: Params) -> list[Record]:
    """The one-thread records whose parameters are the defaults, but for the axis and these others."""
    found = [
        record
        for record in records.good(experiment)
        if record.params.get(axis) is not None
        and is_on_one_core(record)
        and subject_of(experiment, record.params) | {axis: None} == others | {axis: None}
    ]
    return best_sampled(found, lambda record: record.params[axis])


def _compared(curves: dict[str, list[Record]], axis: str, x_label: str) -> tuple[Table, list[Panel]]:
    """A row for each of the first curve's values on the axis, with the other curves' records beside it."""
    values = {record.params[axis] for record in next(iter(curves.values()))}
    table = Table([x_label])
    panels = []
    for quantity, unit in _UNITS.items():
        title = quantity.replace("_", " ")
        panel = Panel(x_label, f"{title} ({unit})", log_x=True)
        for label, curve in curves.items():
            for record in curve:
                if record.params[axis] in values and not record.has_older_times:
                    cell = cell_of(record, comparable_metric(record, quantity), unit)
                    table.put([f"{record.params[axis]:,}"], f"{title}, {label}", cell)
                    panel.add(label, numeric(record.params[axis]), cell)
        panels.append(panel)
    return table, panels if len(values) > 1 else []


def _universal(records: Records) -> Section:
    curves = {
        "universal": _curve(records, "ss-universal", "gates", {}),
        "fixed": _curve(records, "ss", "gates", {"circuit": "bristol", "length": _BITS_OF_X}),
    }
    table, panels = _compared(curves, "gates", "gates")
    return Section(
        "fife-universal",
        "Universal and fixed circuits",
        "The one-key scheme for any circuit up to a size, beside the same scheme for one circuit of that size.",
        table,
        panels,
        f"Both run the same made-up circuits, whose x, y and output have {_BITS_OF_X} bits. " + TOTALS_REMARK,
        command="run universal-circuits",
    )


def _controlled(records: Records) -> Section:
    curves = {
        "controlled": _curve(records, "cfe", "length", {}),
        "one-key": _curve(records, "ss", "length", {"circuit": "hamming"}),
    }
    table, panels = _compared(curves, "length", "bits")
    return Section(
        "fife-controlled",
        "Controlled functional encryption",
        "The Hamming distance with a key for each ciphertext, beside the one-key scheme.",
        table,
        panels,
        "In controlled FE the authority garbles, so that cost moves from the ciphertext to the key. It encrypts with "
        "one RSA-2048 public key, so each keygen also has one RSA decryption. The one-key scheme has only secret AES "
        "keys. " + TOTALS_REMARK,
        command="run controlled-fe",
    )


def own_sections(records: Records) -> list[Section]:
    return [_universal(records), _controlled(records)]
