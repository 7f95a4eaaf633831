"""5Gen: how the paper lays out its items, and the comparisons that it only describes."""

import math
from collections.abc import Callable
from dataclasses import replace

from cryptosweep.analysis.cells import SCALES, Records, cell_of, is_on_one_core, numeric, subject_of
from cryptosweep.families import experiments
from cryptosweep.inputs.published import Item, Row
from cryptosweep.model.record import Record
from cryptosweep.report.figures import Panel
from cryptosweep.report.grouping import best_sampled
from cryptosweep.report.sections import Layout, Section, keys, metric_title
from cryptosweep.report.tables import Table

_MAPS = {"clt": "CLT", "gghlite": "GGHLite"}
#: The paper changes units from row to row, and a column has one.
_ONE_UNIT = {"min": "s", "h": "s", "GiB": "MiB"}


def _label(experiment: str) -> str:
    return f"Security. {experiments()[experiment].security_note}"


def _in_one_unit(row: Row) -> Row:
    unit = _ONE_UNIT.get(row.unit, row.unit)
    if unit == row.unit or not row.value:
        return replace(row, unit=unit)
    value = f"{float(row.value) * SCALES[row.unit] / SCALES.get(unit, 1):.0f}"
    return replace(row, unit=unit, value=value)


def _map(row: Row) -> str:
    return _MAPS.get(row.parameters.get("mmap", ""), "basic")


def _measured(experiment: str, *names: str) -> Layout:
    remark = "Published minutes, hours and GiB are converted to seconds and MiB. Ours leaves the disk off the clock."
    return Layout(
        {**keys("lambda"), "map": _map, **keys(*names)},
        lambda row: "RAM" if row.metric == "ram" else metric_title(row),
        extra={"setup": ("setup", "s")},
        adjust=_in_one_unit,
        remark=f"{remark} {_label(experiment)}",
    )


def _estimated(experiment: str, x: str, x_label: str, curve: Callable[[Row], str], y_label: str) -> Layout:
    return Layout(
        keys(x),
        lambda row: f"{curve(row)}, lambda {row.parameters['lambda']}",
        shows=lambda row: row.item.startswith("figure"),
        x=x,
        curve=curve,
        panel=lambda row: f"{y_label} at lambda {row.parameters['lambda']}",
        x_label=x_label,
        remark="The paper's plotted values are lost; these follow its appendix A. CLT's estimate of n moves in "
        f"steps of 10%, and GGHLite's n is a power of two, which makes the curves jagged. {_label(experiment)}",
    )


def _with_exponent(row: Row) -> Row:
    exponent = round(math.log10(float(row.parameters.get("domain", 1))))
    return replace(row, parameters=row.parameters | {"exponent": str(exponent)})


def layout_of(item: Item) -> Layout:
    ciphertext = "ciphertext (GiB)"
    return {
        "table-8.1": _measured("ore", "domain", "base", "length"),
        "table-8.2": _measured("3dnf", "input_bits", "base", "length"),
        "table-8.3": _measured("point-obfuscation", "input_bits", "base", "length"),
        "figure-5.1": _estimated("mmap", "kappa", "degree kappa", _map, "one encoding (MiB)"),
        "figure-6.1": _estimated(
            "ore", "base", "base", lambda row: f"{_map(row)} {row.parameters['variant'].upper()}", ciphertext
        ),
        "figure-6.2": replace(
            _estimated("ore", "exponent", "log10 of the domain", _map, ciphertext), adjust=_with_exponent
        ),
        "figure-7.1": _estimated("point-obfuscation", "base", "base", _map, "obfuscation (GiB)"),
    }[item.item]


def _plain(records: Records, experiment: str, *varied: str) -> list[Record]:
    """On one core, with nothing but these parameters beyond the defaults; one record for each choice of them."""
    chosen = [
        record
        for record in records.good(experiment)
        if subject_of(experiment, record.params).keys() <= set(varied) and is_on_one_core(record)
    ]
    return best_sampled(chosen, lambda record: tuple(record.params[name] for name in varied))


def _operations(records: Records) -> Section:
    panels = {
        name: Panel("degree kappa", f"{name.replace('_', ' ')} (ms)")
        for name in ("setup", "encode", "multiply", "zero_test")
    }
    table = Table(["map", "kappa"])
    for record in _plain(records, "mmap", "mmap", "kappa"):
        if name := _MAPS.get(str(record.params["mmap"])):
            kappa = numeric(record.params["kappa"])
            for metric, panel in panels.items():
                cell = cell_of(record, metric, "ms")
                table.put([name, str(kappa)], metric.replace("_", " "), cell)
                panel.add(name, kappa, cell)
    caption = "The maps' operations at lambda 40, on one thread."
    remark = (
        "After kappa 2 GGHLite's dimension doubles, and its encodings outgrow a core's cache. CLT's setup follows the "
        "length of its primes: a p_i is split only from 840 bits on, so those of kappa 8 are the longest. "
        + _label("mmap")
    )
    return Section("fivegen-maps", "The maps", caption, table, list(panels.values()), remark)


def _crt(records: Records) -> Section:
    table, panel = Table(["lambda", "n"]), Panel("lambda", "one encoding (ms)")
    for record in _plain(records, "mmap", "kappa", "lambda", "crt"):
        params = record.params
        if params["kappa"] == 19:
            crt, cell = str(params["crt"]), cell_of(record, "encode", "ms")
            table.put([str(params["lambda"]), str(record.derived["n"])], crt, cell)
            panel.add(crt, numeric(params["lambda"]), cell)
    caption = "A CLT encoding of degree 19, by the product tree and by the flat CRT, on one thread."
    remark = f"Beyond 1 GiB the flat CRT's cofactors are not stored, and it divides them out again. {_label('mmap')}"
    return Section("fivegen-crt", "The product tree", caption, table, [panel], remark)


def _zimmerman(records: Records) -> Section:
    table = Table(["input bits"])
    panels = {"kappa": Panel("input bits", "degree kappa"), "size": Panel("input bits", "obfuscation (MiB)")}
    columns = {
        ("Zimmerman", "kappa"): ("kappa", "count"),
        ("branching program", "kappa"): ("branching_kappa", "count"),
        ("Zimmerman", "size"): ("obfuscation_size", "MiB"),
        ("branching program", "size"): ("branching_size", "MiB"),
    }
    for record in _plain(records, "zimmerman", "input_bits"):
        bits = numeric(record.params["input_bits"])
        for (curve, quantity), (metric, unit) in columns.items():
            table.put([str(bits)], f"{quantity}, {curve}", cell_of(record, metric, unit))
            panels[quantity].add(curve, bits, cell_of(record, metric, unit))
    caption = (
        "A point function on CLT at lambda 40: Zimmerman's circuit obfuscator beside the smallest branching program."
    )
    remark = f"A circuit needs a degree of twice its inputs, and a program one step a digit. {_label('zimmerman')}"
    return Section("fivegen-zimmerman", "Zimmerman's obfuscator", caption, table, list(panels.values()), remark)


def own_sections(records: Records) -> list[Section]:
    sections = (_operations(records), _crt(records), _zimmerman(records))
    return [replace(section, command="run fivegen") for section in sections]
