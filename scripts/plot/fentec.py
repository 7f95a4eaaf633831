"""The FENTEC report: how it lays out its tables and figures, and our times cold and with tables."""

from cryptosweep.analysis.cells import Records, cell_of, comparable_metric, sampling_rank
from cryptosweep.families import experiments
from cryptosweep.inputs.published import Item, Row
from cryptosweep.model.experiment import SAMPLING_SETTINGS
from cryptosweep.model.record import Record
from cryptosweep.report.grouping import alike_but_for
from cryptosweep.report.sections import TOTALS_REMARK, Layout, Section, keys
from cryptosweep.report.tables import Table
from cryptosweep.store.commands import words_of

_LIBRARIES = {"gofe": "GoFE", "cifer": "CiFEr"}
_SCHEMES = {"ipfe-paillier": "Paillier", "ipfe-lwe": "LWE", "ipfe-ddh": "DDH", "fame": "FAME", "gpsw": "GPSW"}
_LWE = (
    "The report does not give its LWE dimension. Ours is n = 256, which is a guess from its timings and a toy, "
    "so the published LWE times over ours may be far off."
)
_NAMES = "Steps have our names: the report's setup, keygen and derive are paramgen, setup and keygen."
_REMARKS = {
    "fh-multi-ipe": "fh-multi-ipe has k = 2, and pk-fhipe a matrix of half rank; the report gives neither.",
    "ipfe-lwe": _LWE,
    "sgp": "Ours runs at the stated bound.",
}
_STEPS = ("setup", "keygen", "encrypt", "decrypt")
_TABLES = ("precompute", "logarithm_table", "key_tables", "policy_tables", "function_key_tables")


def _scheme(row: Row) -> str:
    return _SCHEMES.get(row.scheme, row.scheme)


def _curve(row: Row) -> str:
    """A figure is also seen without its remark."""
    return "LWE, ours at a guessed n = 256" if row.scheme == "ipfe-lwe" else _scheme(row)


def _by_library(row: Row) -> str:
    return f"{_scheme(row)}, {_LIBRARIES[row.implementation]}"


def _by_step(row: Row) -> str:
    step = row.sources[0].metric.replace("_round", ", round ").replace("_client", ", one client")
    return f"{row.scheme} {step}"


def _has_known_parameters(row: Row) -> bool:
    return row.scheme != "ipfe-lwe"


def layout_of(item: Item) -> Layout:
    remark = " ".join(text for scheme, text in _REMARKS.items() if scheme in item.series)
    if "/" not in item.series:
        return Layout(
            keys(item.x_axis), _by_step, remark=f"{_NAMES} {remark}".strip(), in_headlines=_has_known_parameters
        )
    if item.item.startswith("table"):
        return Layout(keys(item.x_axis), _by_library, remark=remark, in_headlines=_has_known_parameters)
    return Layout(
        keys(item.x_axis),
        _by_library,
        curve=_curve,
        panel=lambda row: f"time (s), beside {_LIBRARIES[row.implementation]}",
        x_label=item.x_axis,
        log_x=True,
        remark=remark,
    )


def _cold_and_warm(records: Records) -> list[tuple[Record, Record]]:
    own = records.good(*(each.name for each in experiments().values() if each.family == "fentec"))
    pairs = [(both[False], both[True]) for both in alike_but_for(own, "tables") if len(both) == 2]
    pairs.sort(key=lambda pair: min(map(sampling_rank, pair)), reverse=True)
    return sorted(pairs, key=lambda pair: (pair[0].experiment, pair[0].metrics["ciphertext"].value))


def own_sections(records: Records) -> list[Section]:
    table = Table(["point"])
    for cold, warm in _cold_and_warm(records):
        point = [" ".join(word for word in words_of(warm) if word.partition("=")[0] not in SAMPLING_SETTINGS)]
        if tuple(point) in table.rows:
            continue
        for step in _STEPS:
            for state, record in (("cold", cold), ("with tables", warm)):
                metric = comparable_metric(record, step)
                table.put(point, f"{metric.replace('_', ' ')}, {state}", cell_of(record, metric, "ms"))
        for metric in _TABLES:
            if metric in warm.metrics:
                table.put(point, metric.replace("_", " "), cell_of(warm, metric, "ms"))
    caption = "Each step with nothing prepared and with reusable tables, and what building those tables costs."
    return [
        Section("fentec-tables", "Cold and with tables", caption, table, remark=TOTALS_REMARK, command="run beyond")
    ]
