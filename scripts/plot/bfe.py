"""The Bloom filter encryption thesis: how it lays out its items, the faster constructions, and TLS handshakes."""

import functools
import itertools
from collections.abc import Callable
from dataclasses import replace

from cryptosweep.analysis.cells import (
    Cell,
    Records,
    cell_of,
    comparable_metric,
    computed_from,
    numeric,
    sampling_rank,
    subject_of,
)
from cryptosweep.analysis.formulas import formula_of
from cryptosweep.inputs import published
from cryptosweep.inputs.published import Item, Row
from cryptosweep.model.experiment import assignments, format_value
from cryptosweep.model.record import Record
from cryptosweep.report.figures import Panel
from cryptosweep.report.sections import TOTALS_REMARK, Layout, Section, keys, metric_title
from cryptosweep.report.tables import Table

ByPing = dict[float, Record]

_LARGEST_FILTERS = 4
_COMMAND = "run bfe"
_SOURCES = {
    "c": "C",
    "java": "Java",
    "estimate-c": "C, estimated",
    "estimate-java": "Java, estimated",
    "java-over-c": "time in Java over time in C",
}
_STEPS = {"puncture_interval_bloom": "an interval's leaves", "puncture_interval_time": "next time key"}
_EARLIER = "(needs an earlier connection)"
_OVERSUBSCRIBED = "As in the thesis, threads beyond the machine's cores share them."
_TRACE = (
    "Ours sends several of these in one packet, so each is timed when it left, and a delta is from the part before it "
    "in our own order. Lengths add the 66 B of headers that the thesis's capture has. "
    "Our certificate is smaller, and with early data none is sent."
)
_HEAP = "The thesis's measured cells are lost, so the published values are its formula {}. Ours are compressed points."


def _step(row: Row) -> str:
    return _STEPS.get(row.metric, metric_title(row))


def _step_with_unit(row: Row) -> str:
    return f"{_step(row)} ({row.unit})"


def _source(row: Row) -> str:
    return _SOURCES[row.implementation]


def _curve(row: Row) -> str:
    return row.parameters["curve"]


def _in_both_languages(unit_of: dict[str, str]) -> Layout:
    """A ratio's row has no unit of its own, so each step's is given here."""

    def heading(row: Row) -> str:
        return f"{_step(row)} ({unit_of.get(row.metric, 'ms')})"

    return Layout({"operation": heading}, _source, units_in_rows=True)


def _counts(variables: str) -> Layout:
    return Layout(
        {
            "language": lambda row: _SOURCES[row.parameters.get("language", "c")],
            "algorithm": lambda row: row.parameters["operation"],
            "group operation": metric_title,
            "formula": lambda row: formula_of(row) or row.value,
        },
        lambda _: "count",
        shows=lambda row: row.value != "0",
        remark=f"The thesis's formulas for its own program, at {variables}. Zeros are left out.",
    )


@functools.cache
def _heap_slopes() -> dict[tuple[str, str], float]:
    """By scheme and curve."""
    rows = published.paper("bfe").rows_printed_in(["text-4.1.3", "text-4.2.3"])
    slopes = [row for row in rows if row.metric == "secret_key_heap_per_1000_punctures"]
    return {(row.scheme, _curve(row)): float(row.value) for row in slopes}


def _with_heap_formula(row: Row) -> Row:
    slope = _heap_slopes()[row.scheme, _curve(row)]
    return replace(row, value=f"{slope * int(row.parameters['punctures']) / 1000:.2f}")


def _heap(formula: str) -> Layout:
    return Layout(
        keys("punctures"),
        _curve,
        adjust=_with_heap_formula,
        shows=lambda row: not row.item.startswith("text"),
        curve=_curve,
        x_label="punctures",
        y_label="secret key in memory (MB)",
        log_x=True,
        remark=_HEAP.format(formula),
    )


def _steps_against_capacity(series: Callable[[Row], str], remark: str = "") -> Layout:
    return Layout(
        {"punctures": None, "step": _step_with_unit},
        series,
        units_in_rows=True,
        shows=lambda row: row.unit != "ratio",
        curve=series,
        panel=_step_with_unit,
        x_label="punctures",
        remark=f"Of the thesis's curves only the point in its table is known. {remark}".strip(),
    )


def _for_an_interval(layout: Layout) -> Layout:
    return replace(
        layout,
        shows=lambda row: layout.shows(row) and row.implementation != "estimate-c",
        x_label="punctures an interval",
        log_x=True,
    )


_BY_CURVE = Layout({"operation": _step_with_unit}, _curve, units_in_rows=True)
_EXTRAPOLATED = Layout(keys("curve"), _step)
_PACKETS = Layout(
    {
        **keys("packet", "direction", "message"),
        "ours": lambda row: row.sources[0].metric.removesuffix(f"_{row.metric}").replace("_", " "),
    },
    remark=_TRACE,
    in_headlines=lambda _: False,
)
_LAYOUTS = {
    "table-4.1": _in_both_languages({}),
    "table-4.2": _counts("h = 10 and m = 718,882"),
    "table-4.3": _in_both_languages({"keygen": "min"}),
    "table-4.4": _BY_CURVE,
    "table-4.5": _EXTRAPOLATED,
    "table-4.6": Layout(keys("threads"), _curve, remark=_OVERSUBSCRIBED),
    "table-4.7": _heap("4.6"),
    "table-4.8": _counts("h = 10 and l = 22"),
    "table-4.9": _in_both_languages({"puncture_interval_bloom": "min"}),
    "table-4.10": _BY_CURVE,
    "table-4.11": _EXTRAPOLATED,
    "table-4.12": _heap("4.13"),
    "table-5.1": _PACKETS,
    "table-5.2": _PACKETS,
    "figure-4.1": _steps_against_capacity(_source),
    "figure-4.2": _steps_against_capacity(_curve),
    "figure-4.3": Layout(
        keys("threads"), _curve, curve=_curve, x_label="threads", y_label="keygen (min)", remark=_OVERSUBSCRIBED
    ),
    "figure-4.4": _heap("4.6"),
    "figure-4.5": _for_an_interval(_steps_against_capacity(_source)),
    "figure-4.6": _for_an_interval(
        _steps_against_capacity(_curve, "On bls-381 a time key with 16 points or more is quicker, in vector lanes.")
    ),
    "figure-4.7": _heap("4.13"),
}


def layout_of(item: Item) -> Layout:
    return _LAYOUTS[item.item]


def _constructions(records: list[Record]) -> Section:
    shown = {"encrypt": "ms", "decrypt": "ms", "sync": "ms", "secret_key": "MB", "ciphertext": "B"}
    table = Table(["scheme", "punctures", "curve", "threads", "ranks"])
    best_first = sorted(records, key=sampling_rank, reverse=True)
    for record in sorted(best_first, key=lambda record: (record.experiment, record.derived["punctures"])):
        params = record.params
        scheme = str(params.get("construction") or f"time-based, {params['leaves']}")
        key = (scheme, str(record.derived["punctures"]), *(str(params[name]) for name in ("curve", "threads", "ranks")))
        if key in table.rows:
            continue
        generation = "setup" if record.experiment == "bfe" else "puncture_interval_bloom"
        table.put(key, "all slots", cell_of(record, generation, "s"))
        for quantity, unit in shown.items():
            metric = comparable_metric(record, quantity)
            table.put(key, metric.replace("_", " "), cell_of(record, metric, unit))
    caption = "Each construction with its secret key in a file, where sync makes a puncture durable."
    remark = f"broadcast rests on a stronger assumption than the others. {TOTALS_REMARK}"
    return Section("bfe-constructions", "The constructions", caption, table, remark=remark, command=_COMMAND)


def _filling(records: list[Record]) -> Section:
    """The filter is the same in every construction, so one record serves each size."""
    table = Table(["filter", "punctures", "failures", "trials"])
    panel = Panel("punctures, as a share of the capacity", "failure rate (percent)")
    ordered = sorted(records, key=lambda record: numeric(record.params["trials"]))
    by_size = {(numeric(each.derived["punctures"]), each.params["false_positive"]): each for each in ordered}
    for (capacity, _), record in sorted(by_size.items())[-_LARGEST_FILTERS:]:
        subject = subject_of("bfe", record.params) | {"punctures": capacity}
        name = " ".join(assignments({key: subject[key] for key in ("punctures", "false_positive") if key in subject}))
        series = record.series["filling"]
        for step, punctures in enumerate(series["punctures"]):
            key = (name, str(punctures), str(series["failures"][step]), str(record.params["trials"]))
            for column, basis in (("measured", "measured"), ("predicted", "computed")):
                cell = Cell("percent", 100 * numeric(series[column][step]), basis, records=(record,))
                table.put(key, column, cell)
                if series["failures"][step]:
                    panel.add(f"{name}, {column}", numeric(punctures) / capacity, cell)
    caption = "How often a fresh tag finds all its slots erased, as a real key is punctured to twice its capacity."
    return Section("bfe-filling", "The failure rate", caption, table, [panel] if panel.series else [], command=_COMMAND)


def _kind(record: Record) -> str:
    params = record.params
    if record.experiment == "tls13":
        return "full" if params["handshake"] == "full" else f"resumed {_EARLIER}"
    if record.experiment == "tls13-pprf":
        function = f"RSA-{params['modulus_bits']}" if params["prf"] == "rsa" else "tree"
        # Few tickets make a short exponent or a low tree, which is quicker.
        few = f", tickets={params['tickets']}" if numeric(params["tickets"]) < 1000 else ""
        return f"PPRF, {function}{few}, no sync {_EARLIER}"
    unusual = [str(params["curve"])] if params["curve"] != "bls-381" else []
    unusual += [] if params["tables"] else ["no tables"]
    unusual += [] if params["false_positive"] == 0.001 else [f"false_positive={format_value(params['false_positive'])}"]
    return ", ".join(["BFE", str(params["construction"]), *unusual])


def _by_kind(records: list[Record]) -> dict[str, ByPing]:
    """Of points that differ in nothing else that matters, the one with the most samples."""
    kinds: dict[str, ByPing] = {}
    for record in sorted(records, key=lambda each: (each.experiment, _kind(each), sampling_rank(each))):
        kinds.setdefault(_kind(record), {})[numeric(record.params["ping"])] = record
    return {kind: dict(sorted(by_ping.items())) for kind, by_ping in kinds.items()}


def crossing(by_ping: ByPing) -> Cell:
    """Where early data overtakes the full handshakes that were measured in turn with it, between two real pings."""
    lags = [
        (ping, 1000 * (record.metrics["first_byte"].value - record.metrics["full_first_byte"].value), record)
        for ping, record in by_ping.items()
    ]
    for (low, behind, first), (high, ahead, second) in itertools.pairwise(lags):
        if behind > 0 >= ahead:
            parts = [
                cell_of(each, name, "ms") for each in (first, second) for name in ("first_byte", "full_first_byte")
            ]
            return computed_from(parts, low + (high - low) * behind / (behind - ahead))
    return Cell("ms", missing="the pings that were run do not enclose it")


def _first_byte(kinds: dict[str, ByPing]) -> Section:
    table = Table(["ping (ms)"])
    whole = Panel("ping (ms)", "time to first byte (ms)", may_log_y=False)
    near = Panel("ping (ms)", "time to first byte (ms)", title="up to 20 ms", may_log_y=False)
    for ping in sorted({ping for by_ping in kinds.values() for ping in by_ping}):
        table.rows[(format_value(ping).removesuffix(".0"),)] = {}
    for kind, by_ping in kinds.items():
        for ping, record in by_ping.items():
            cell = cell_of(record, "first_byte", "ms")
            table.put([format_value(ping).removesuffix(".0")], kind, cell)
            for panel in [whole, near] if ping <= 20 else [whole]:
                panel.add(kind, ping, cell)
    for kind, by_ping in kinds.items():
        if kind in near.series and kind.startswith("BFE") and (even := crossing(by_ping)).value is not None:
            (near if even.value <= 20 else whole).marks[kind] = even
    caption = "From a connected socket to the first byte of the response, through a relay that adds the ping."
    remark = (
        "BFE times include the client's encapsulation and the durable puncture. Dotted lines mark break-even pings. "
        "Resumed and PPRF handshakes need a ticket from an earlier connection, while BFE works on the first. "
        "A PPRF's key is punctured in memory, with no sync, and is nearly fresh, which for RSA is its slowest."
    )
    panels = [panel for panel in (whole, near) if panel.series]
    return Section("bfe-first-byte", "Time to first byte", caption, table, panels, remark, command=_COMMAND)


def _without_sync(kinds: dict[str, ByPing]) -> Section:
    table = Table(["handshake", "ping (ms)"])
    for kind, by_ping in kinds.items():
        ping, record = next(iter(by_ping.items()))
        if record.experiment == "tls13":
            continue
        key = (kind, format_value(ping).removesuffix(".0"))
        rest = whole = cell_of(record, "first_byte", "ms")
        table.put(key, "first byte", whole)
        if "sync" in record.metrics:
            sync = cell_of(record, "sync", "ms")
            table.put(key, "sync", sync)
            rest = computed_from([whole, sync], numeric(whole.value) - numeric(sync.value))
        table.put(key, "without sync", rest)
    caption = "Early data at the least ping that was run, with and without the wait for the disk."
    remark = (
        "BFE's server makes each puncture durable, and a PPRF's does not, so only the last column compares the schemes "
        "alone. For BFE it is the difference of the two medians. RSA-2048 has only 112 bits of security."
    )
    return Section("bfe-without-sync", "Early data without the disk", caption, table, remark=remark, command=_COMMAND)


def _break_even(kinds: dict[str, ByPing]) -> Section:
    rows = published.paper("bfe").rows_printed_in(["text-5.1.1"])
    printed = next(row.value for row in rows if row.metric == "break_even_ping")
    table = Table(["handshake"])
    for kind, by_ping in kinds.items():
        if kind.startswith("BFE"):
            table.put([kind], "break-even ping", replace(crossing(by_ping), published=printed))
            nearest = next(iter(by_ping.values()))
            for metric in ("encrypt", "decrypt", "sync", "key_tables"):
                if metric in nearest.metrics:
                    table.put([kind], metric.replace("_", " "), cell_of(nearest, metric, "ms"))
    caption = "The ping above which early data is sooner than a full handshake, and what its extra time is made of."
    remark = (
        "Ours is interpolated between the two nearest pings, and leaves out the key's tables, which both sides build "
        "beforehand unless the row says otherwise. The thesis's is its estimate for its own construction."
    )
    return Section("bfe-break-even", "The break-even ping", caption, table, remark=remark, command=_COMMAND)


def _packets(kinds: dict[str, ByPing]) -> Section:
    table = Table(["handshake", "packet", "sender", "messages"])
    for kind, by_ping in kinds.items():
        record = by_ping.get(0)
        if record is None or "trace" not in record.series:
            continue
        trace = record.series["trace"]
        # The trace is of one connection, and so has no quality of its own.
        quality = "disturbed" if record.metrics["first_byte"].is_disturbed else ""
        sent = [dict(zip(trace, values, strict=True)) for values in zip(*trace.values(), strict=True)]
        for packet, group in itertools.groupby(sent, key=lambda each: each["packet"]):
            parts = list(group)
            key = (kind, str(packet), str(parts[0]["sender"]), ", ".join(str(part["message"]) for part in parts))
            elapsed = Cell("ms", 1000 * numeric(parts[0]["elapsed"]), "measured", is_time=True, records=(record,))
            table.put(key, "elapsed", replace(elapsed, quality=quality))
            payload = sum(numeric(part["bytes"]) for part in parts)
            table.put(key, "TCP payload", Cell("B", payload, "measured", records=(record,)))
    caption = "One connection of each kind as it was really written to the sockets, with no ping."
    return Section("bfe-packets", "Our packets", caption, table, command=_COMMAND)


def own_sections(records: Records) -> list[Section]:
    keyed = records.good("bfe", "tbbfe")
    usual = {"key_store": "file", "tables": True, "false_positive": 0.001}
    kinds = _by_kind(records.good("tls13", "tls13-bfe", "tls13-pprf"))
    return [
        _constructions([record for record in keyed if usual.items() <= record.params.items()]),
        _filling([record for record in keyed if "filling" in record.series]),
        _first_byte(kinds),
        _without_sync(kinds),
        _break_even(kinds),
        _packets(kinds),
    ]
