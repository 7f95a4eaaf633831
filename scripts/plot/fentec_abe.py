"""FABEO beside the ABE schemes of the FENTEC report, alone and in the hospital showcase."""

from dataclasses import replace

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

_SCHEMES = {"fabeo-cp": "FABEO, ciphertext policy", "fame": "FAME", "fabeo-kp": "FABEO, key policy", "gpsw": "GPSW"}
_RIVALS = {"fabeo-cp": "fame", "fabeo-kp": "gpsw"}
_STEPS = ("keygen", "encrypt", "decrypt")
_COSTS = dict.fromkeys((*_STEPS, "load"), "ms") | {"function_key": "B", "ciphertext": "B"}
_STATES = {False: "cold", True: "with tables"}
_TABLE_COSTS = dict.fromkeys(("key_tables", "policy_tables", "function_key_tables"), "ms")
_UNLIKE_SCHEMES = (
    "FAME rests on DLIN and GPSW on bilinear DDH, while FABEO's proof needs generic groups. "
    "GPSW fixes its attributes at setup, and so hashes none."
)
_UNLIKE_TABLES = (
    "With tables, encryption under FABEO and GPSW has a comb for each attribute, and under FAME its hashed rows "
    "without combs. They are built beforehand, and serve FABEO and FAME only while the ciphertexts' policy or "
    "attributes stay the same."
)


def _along(records: Records, experiment: str, x: str, **fixed: bool | str) -> dict[float, Record]:
    """Today's records on one core, by x, that have these parameters and else the defaults."""

    def fits(record: Record) -> bool:
        is_plain = subject_of(experiment, record.params).keys() <= {x, *fixed} and is_on_one_core(record)
        return is_plain and fixed.items() <= record.params.items() and not record.has_older_times

    found = best_sampled(filter(fits, records.good(experiment)), lambda record: record.params[x])
    return {numeric(record.params[x]): record for record in found}


def _costs(
    x: str, curves: dict[str, dict[float, Record]], metrics: dict[str, str], plotted: list[str]
) -> tuple[Table, list[Panel]]:
    table = Table([x, "scheme"])
    panels = {
        metric: Panel(x, f"{metric.replace('_', ' ')} ({metrics[metric]})", log_x=True, ticks_at_points=True)
        for metric in plotted
    }
    for size in sorted({size for points in curves.values() for size in points}):
        for label, points in curves.items():
            for metric, unit in metrics.items() if size in points else ():
                cell = cell_of(points[size], metric, unit)
                table.put((str(size), label), metric.replace("_", " "), cell)
                if metric in panels:
                    panels[metric].add(label, size, cell)
    return table, [panel for panel in panels.values() if panel.series]


def _beside_rivals(records: Records, tables: bool) -> Section:
    curves = {label: _along(records, name, "attributes", tables=tables) for name, label in _SCHEMES.items()}
    if not any(curves[_SCHEMES[name]] for name in _RIVALS):
        curves = {}
    remark = f"{_UNLIKE_SCHEMES} Load is reading a ciphertext with its subgroup checks."
    return Section(
        "fentec-fabeo-tables" if tables else "fentec-fabeo",
        f"FABEO beside FAME and GPSW, {_STATES[tables]}",
        "One core, bls-381, and the AND of all attributes as the policy.",
        *_costs("attributes", curves, _COSTS | _TABLE_COSTS if tables else _COSTS, list(_COSTS)),
        remark=f"{remark} {_UNLIKE_TABLES}" if tables else remark,
        command="run fabeo",
    )


def _gain(rival: Cell, ours: Cell) -> Cell:
    if not rival.value or not ours.value:
        return Cell("ratio", missing="a time is missing")
    if rival.origin != ours.origin:
        return Cell("ratio", missing="the two are from other machines or builds")
    return replace(computed_from([ours, rival], rival.value / ours.value), unit="ratio")


def _gains(records: Records) -> Section:
    table = Table(["scheme", "older scheme", "state", "attributes"])
    for name, rival in _RIVALS.items():
        for tables, state in _STATES.items():
            ours, theirs = (_along(records, each, "attributes", tables=tables) for each in (name, rival))
            for size in sorted(ours.keys() & theirs.keys()):
                for step in _STEPS:
                    gain = _gain(cell_of(theirs[size], step), cell_of(ours[size], step))
                    table.put(
                        (_SCHEMES[name], _SCHEMES[rival], state, str(size)), f"{step} time, older over FABEO", gain
                    )
    caption = "The time of the older scheme with the same kind of policy, over FABEO's. Above 1, FABEO is faster."
    remark = f"One core, bls-381, and the AND of all attributes. {_UNLIKE_SCHEMES} {_UNLIKE_TABLES}"
    return Section("fentec-fabeo-gains", "What FABEO gains", caption, table, remark=remark, command="run fabeo")


def _hospital_costs(curves: dict[str, dict[float, Record]]) -> Section:
    plotted = {"encrypt_total": "ms", "decrypt_total": "ms", "ciphertext": "B"}
    metrics = plotted | {"keygen_total": "ms", "function_key": "B"}
    metrics |= dict.fromkeys(("granted", "denied", "refused"), "count")
    return Section(
        "fentec-hospital",
        "Hospital documents",
        "A made-up hospital with a staff of 15, who all try to read each patient's four documents of 1,024 bytes.",
        *_costs("patients", curves, metrics, list(plotted)),
        remark="Times and sizes are for all documents or all keys, on one core. Each document is loaded once. "
        "Refused counts the documents whose policy the pooled keys of all denied readers satisfy, and do not open.",
        command="run hospital",
    )


def _hospital_access(records: Records) -> Section:
    table = Table(["role", "reads"])
    if found := records.good("hospital"):
        record = max(found, key=lambda each: (numeric(each.params["patients"]), sampling_rank(each)))
        reads = record.series["access"]
        for row, (role, document) in enumerate(zip(reads["role"], reads["document"], strict=True)):
            for outcome in ("granted", "denied"):
                cell = Cell("count", numeric(reads[outcome][row]), "measured", records=(record,))
                table.put((str(role), outcome), str(document), cell)
    caption = "What each role could decrypt of each kind of document, in the made-up hospital with the most patients."
    return Section("fentec-hospital-access", "Who read what", caption, table, command="run hospital")


def own_sections(records: Records) -> list[Section]:
    hospitals = {_SCHEMES[name]: _along(records, "hospital", "patients", scheme=name) for name in ("fabeo-cp", "fame")}
    return [
        *(_beside_rivals(records, tables) for tables in _STATES),
        _gains(records),
        _hospital_costs(hospitals),
        _hospital_access(records),
    ]
