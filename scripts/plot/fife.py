"""The FIFE thesis: how it lays out its tables and figures, and our two encodings side by side."""

from dataclasses import replace
from decimal import Decimal

from cryptosweep.analysis.cells import Records, cell_of, comparable_metric, numeric, subject_of
from cryptosweep.inputs.published import Item, Row
from cryptosweep.model.experiment import Value, assignments
from cryptosweep.model.record import Record
from cryptosweep.report.figures import Panel
from cryptosweep.report.grouping import alike_but_for
from cryptosweep.report.sections import TOTALS_REMARK, Layout, Section, keys, metric_title
from cryptosweep.report.tables import Table
from cryptosweep.store.commands import words_of

_THESIS_CIRCUITS = (
    "Ours is encoding=garbled-thesis: the thesis's circuits, with no circuit description in the ciphertext."
)
_OUR_SEARCH = (
    "Ours is the least that is secure by the exact failure probability; the thesis tried a grid with a looser bound."
)
_ONE_INSTANCE = (
    "Each number is the ciphertext's size with simulation security over its size without. That does not depend on N, "
    "so ours compares one measured instance, with the S and v of table 5.10, to one without masks. " + _THESIS_CIRCUITS
)
_APPENDIX = "Ours is recomputed by the thesis's method. The last column gives the exact security of the same choice."
_EXACT = {"exact security": ("security_bits", "bits")}


def _by_security(row: Row) -> str:
    return f"{row.metric} for {row.parameters['security']} bits"


def _gates(row: Row) -> str:
    return metric_title(row).replace("non xor", "non-XOR")


def _in_kilobytes(row: Row) -> Row:
    return replace(row, unit="KB", value=f"{Decimal(row.value) * 1000:.0f}") if row.unit == "MB" else row


_BY_MODULUS = Layout(keys("modulus", "modulus_bits"), x_label="bits of the modulus")
_BY_LENGTH = Layout(keys("length"), x_label="vector length", log_x=True)
_GVW = Layout(
    {"scheme": lambda row: row.scheme, **keys("q", "D", "security", "N", "t")},
    remark="Ours runs at the thesis's N and t.",
)
_BOUNDED = Layout({"scheme": lambda row: row.scheme, **keys("q", "security")})
_SIMULATION = Layout(
    keys("q"), lambda row: f"length {row.parameters['length']}, {row.parameters['security']} bits", remark=_ONE_INSTANCE
)

_LAYOUTS = {
    "table-4.2": Layout(keys("component"), _gates, remark="The thesis's formulas are taken at n = 13 and c = 4."),
    "table-4.3": Layout(
        keys("circuit"),
        _gates,
        remark="The thesis's formulas are taken at n = 10,000 bits, and for the inner product at e = 10, n = 13. "
        + _THESIS_CIRCUITS,
    ),
    "table-5.1": Layout(keys("cipher")),
    "table-5.2": Layout(keys("cipher")),
    "table-5.3": Layout(
        keys("cipher"),
        remark=f"The singleton ratio is the singleton ciphertext's size over the plain one's. {_THESIS_CIRCUITS}",
    ),
    "table-5.8": Layout(keys("circuit", "modulus", "length"), remark=_THESIS_CIRCUITS),
    "table-5.9": Layout(keys("q", "D"), _by_security, remark=_OUR_SEARCH),
    "table-5.10": Layout(keys("q"), _by_security, remark=_OUR_SEARCH),
    "table-5.11": _GVW,
    "table-5.12": _GVW,
    "table-5.13": _SIMULATION,
    "table-5.14": _SIMULATION,
    "table-5.15": _BOUNDED,
    "table-5.16": _BOUNDED,
    "table-5.17": Layout(
        keys("length"),
        lambda row: f"{row.scheme.upper()} {metric_title(row)}",
        adjust=_in_kilobytes,
        remark="The thesis quotes the published columns of controlled FE from Naveed et al., 2014, "
        "whose program is in Java. We could not open their paper, so our construction and what its columns hold may "
        "differ from theirs, and the medians of published over ours leave these columns out.",
        in_headlines=lambda row: row.scheme != "cfe",
    ),
    "table-C.1": _BY_MODULUS,
    "table-C.2": _BY_MODULUS,
    "figure-5-1": replace(_BY_MODULUS, y_label="time (ms)"),
    "figure-5-2": replace(
        _BY_MODULUS,
        y_label="size (B)",
        remark="With AES the two master keys have the same size, so their curves coincide.",
    ),
    "figure-5-3": replace(_BY_LENGTH, y_label="time (ms)"),
    "figure-5-4": replace(
        _BY_LENGTH,
        y_label="size (B)",
        remark="With AES the two master keys have the same size, so their curves coincide.",
    ),
}


def layout_of(item: Item) -> Layout:
    if item.item.startswith(("table-A", "table-B")):
        return Layout(keys(item.x_axis), extra=_EXACT, remark=_APPENDIX)
    return _LAYOUTS.get(item.item, _BY_LENGTH)


_ENCODINGS = ("garbled", "affine")
_COMPARED = {"encrypt": "ms", "decrypt": "ms", "ciphertext": "B"}


def _pairs(records: Records) -> list[dict[Value, Record]]:
    """Points that were measured in both encodings and differ in nothing else."""
    alike = alike_but_for(records.good("ss", "stateful", "gvw"), "encoding")
    pairs = [both for both in alike if both.keys() >= set(_ENCODINGS)]
    return sorted(
        pairs,
        key=lambda both: (
            both["garbled"].experiment != "ss",
            both["garbled"].params["circuit"],
            both["garbled"].metrics["ciphertext"].value,
        ),
    )


def own_sections(records: Records) -> list[Section]:
    table = Table(["point"])
    panels: dict[str, Panel] = {}
    for both in _pairs(records):
        experiment, params = both["garbled"].experiment, both["garbled"].params
        subject = subject_of(experiment, params)
        is_plotted = (
            experiment == "ss"
            and subject.keys() <= {"circuit", "length"}
            and words_of(both["garbled"])[1:] == assignments(subject)
        )
        for quantity, unit in _COMPARED.items():
            for encoding in _ENCODINGS:
                metric = comparable_metric(both[encoding], quantity)
                cell, title = cell_of(both[encoding], metric, unit), metric.replace("_", " ")
                table.put([" ".join(words_of(both["garbled"]))], f"{title}, {encoding}", cell)
                if is_plotted:
                    panel = panels.setdefault(metric, Panel("vector length", f"{title} ({unit})", log_x=True))
                    panel.add(f"{params['circuit']}, {encoding}", numeric(params["length"]), cell)
    caption = "The garbled encoding beside the affine one, which masks each term of the sum and garbles nothing."
    figure = [panel for panel in panels.values() if any(len(points) > 1 for points in panel.series.values())]
    remark = TOTALS_REMARK + (" The plot shows the one-key scheme." if figure else "")
    return [Section("fife-encodings", "Garbled and affine", caption, table, figure, remark, command="run beyond")]
