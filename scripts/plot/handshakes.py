"""TLS handshakes: the time to the first byte against the ping, the break-even ping, and the packets."""

import itertools
from dataclasses import replace

from ..sweep import published
from ..sweep.families import Json
from ..sweep.points import format_value
from .cells import Cell, Records, cell_of
from .figures import MOST_SERIES, Panel
from .sections import Section
from .tables import Table

type ByPing = dict[float, Json]

_COMMAND = "run bfe"


def _kind(record: Json) -> str:
    params = record["params"]
    if record["experiment"] == "tls13":
        return str(params["handshake"])
    unusual = [params["curve"]] if params["curve"] != "bls-381" else []
    unusual += [] if params["tables"] else ["no tables"]
    unusual += [] if params["false_positive"] == 0.001 else [f"false_positive={format_value(params['false_positive'])}"]
    return ", ".join(["BFE", params["construction"], *unusual])


def _by_kind(records: list[Json]) -> dict[str, ByPing]:
    """Of points that differ in nothing else that matters, the one with the most repeats."""
    kinds: dict[str, ByPing] = {}
    for record in sorted(records, key=lambda each: (each["experiment"], _kind(each), each["params"]["repeats"])):
        kinds.setdefault(_kind(record), {})[record["params"]["ping"]] = record
    return {kind: dict(sorted(by_ping.items())) for kind, by_ping in kinds.items()}


def crossing(by_ping: ByPing) -> Cell:
    """Where early data overtakes the full handshakes that were measured in turn with it, between two real pings."""
    lags = [
        (
            ping,
            1000 * (record["metrics"]["first_byte"]["value"] - record["metrics"]["full_first_byte"]["value"]),
            record,
        )
        for ping, record in by_ping.items()
    ]
    for (low, behind, first), (high, ahead, second) in itertools.pairwise(lags):
        if behind > 0 >= ahead:
            ping = low + (high - low) * behind / (behind - ahead)
            return replace(
                cell_of(first, "first_byte", "ms"), value=ping, basis="computed", spread=None, records=(first, second)
            )
    return Cell("ms", missing="the pings that were run do not enclose it")


def _first_byte(kinds: dict[str, ByPing]) -> Section:
    table = Table(["ping (ms)"])
    whole = Panel("ping (ms)", "time to first byte (ms)", may_log_y=False)
    near = Panel("ping (ms)", "time to first byte (ms)", title="up to 20 ms", may_log_y=False)
    for ping in sorted({ping for by_ping in kinds.values() for ping in by_ping}):
        table.rows[(format_value(ping).removesuffix(".0"),)] = {}
    for number, (kind, by_ping) in enumerate(kinds.items()):
        for ping, record in by_ping.items():
            cell = cell_of(record, "first_byte", "ms")
            table.put([format_value(ping).removesuffix(".0")], kind, cell)
            for panel in ([whole, near] if ping <= 20 else [whole]) if number < MOST_SERIES else []:
                panel.add(kind, ping, cell)
    for kind, by_ping in kinds.items():
        if kind in near.series and kind.startswith("BFE") and (even := crossing(by_ping).value) is not None:
            (near if even <= 20 else whole).marks[kind] = even
    caption = "From a connected socket to the first byte of the response, through a relay that adds the ping."
    remark = (
        "BFE times include the client's encapsulation and the durable puncture. Dotted lines mark break-even pings."
    )
    panels = [panel for panel in (whole, near) if panel.series]
    return Section("bfe-first-byte", "Time to first byte", caption, table, panels, remark, command=_COMMAND)


def _break_even(kinds: dict[str, ByPing]) -> Section:
    rows = published.paper("bfe").rows_printed_in(["text-5.1.1"])
    printed = next(row.value for row in rows if row.metric == "break_even_ping")
    table = Table(["handshake"])
    for kind, by_ping in kinds.items():
        if kind.startswith("BFE"):
            table.put([kind], "break-even ping", replace(crossing(by_ping), published=printed))
            nearest = next(iter(by_ping.values()))
            for metric in ("encrypt", "decrypt", "sync", "key_tables"):
                if metric in nearest["metrics"]:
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
        if record is None or "trace" not in record["series"]:
            continue
        trace = record["series"]["trace"]
        sent = [dict(zip(trace, values, strict=True)) for values in zip(*trace.values(), strict=True)]
        for packet, group in itertools.groupby(sent, key=lambda each: each["packet"]):
            parts = list(group)
            key = (kind, str(packet), parts[0]["sender"], ", ".join(part["message"] for part in parts))
            elapsed = Cell("ms", 1000 * parts[0]["elapsed"], "measured", is_time=True, records=(record,))
            table.put(key, "elapsed", elapsed)
            table.put(
                key, "TCP payload", Cell("B", sum(part["bytes"] for part in parts), "measured", records=(record,))
            )
    caption = "One connection of each kind as it was really written to the sockets, with no ping."
    return Section("bfe-packets", "Our packets", caption, table, command=_COMMAND)


def sections(records: Records) -> list[Section]:
    kinds = _by_kind(records.good("tls13", "tls13-bfe"))
    return [_first_byte(kinds), _break_even(kinds), _packets(kinds)]
