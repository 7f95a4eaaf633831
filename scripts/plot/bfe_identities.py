"""The identity-based schemes on their own, beside the Bloom filter encryption that is built on them."""

from cryptosweep.analysis.cells import Cell, Records, cell_of, computed_from, is_on_one_core, numeric
from cryptosweep.model.record import Record
from cryptosweep.report.figures import Panel
from cryptosweep.report.grouping import best_sampled
from cryptosweep.report.sections import Section
from cryptosweep.report.tables import Table

_COMMAND = "run identity-based"
_CURVE = "bls-381"
#: Made-up names, as many as the scheme takes, and a payload as long as BFE's shared key.
_USUAL = {"identity": None, "to": None, "payload": 32, "tables": True}
_COLUMNS = dict.fromkeys(("keygen_total", "delegate", "encrypt_total", "decrypt_total", "key_tables"), "ms")
_COLUMNS |= dict.fromkeys(("master_public_key", "function_key", "overhead"), "B")
_PLOTTED = {"encrypt_total": "encrypt (ms)", "decrypt_total": "decrypt (ms)", "overhead": "ciphertext's overhead (B)"}


def _scheme(record: Record) -> str:
    if record.experiment == "ibe":
        return f"ibe, keys in {str(record.params['keys_in']).upper()}"
    return f"bfe, {record.params['construction']}" if record.experiment == "bfe" else record.experiment


def _names(record: Record) -> float:
    """A path's levels, a list's members, or the slots of a BFE ciphertext."""
    return numeric(record.params.get("depth") or record.params.get("recipients") or record.derived.get("hashes") or 1)


def _table(records: list[Record]) -> Table:
    table = Table(["scheme", "curve", "names"])
    for record in records:
        key = (_scheme(record), str(record.params["curve"]), str(_names(record)))
        for metric, unit in _COLUMNS.items():
            if metric in record.metrics:
                table.put(key, metric.replace("_", " "), cell_of(record, metric, unit))
    return table


def _for_each_name(single: Record, metric: str, names: float) -> Cell:
    """The sender makes a ciphertext for each name, and a recipient opens only its own."""
    cell = cell_of(single, metric, _COLUMNS[metric])
    return computed_from([cell], numeric(cell.value) * (1 if metric == "decrypt_total" else names))


def _panels(records: list[Record]) -> list[Panel]:
    single = next((record for record in records if record.params.get("keys_in") == "g1"), None)
    lists = [_names(record) for record in records if record.experiment == "ibbe"]
    panels = []
    for metric, y_label in _PLOTTED.items():
        panel = Panel("levels, recipients or slots", y_label, log_x=True)
        for record in records:
            if metric in record.metrics:
                panel.add(_scheme(record), _names(record), cell_of(record, metric, _COLUMNS[metric]))
        if single:
            for names in lists:
                panel.add("ibe, once for each recipient", names, _for_each_name(single, metric, names))
        panels.append(panel)
    return [panel for panel in panels if panel.series]


def _is_neighbour(record: Record) -> bool:
    usual = {"curve": _CURVE, "tables": True, "false_positive": 0.001}
    return usual.items() <= record.params.items() and is_on_one_core(record) and not record.has_older_times


def own_sections(records: Records) -> list[Section]:
    own = [record for record in records.good("ibe", "hibe", "ibbe") if _USUAL.items() <= record.params.items()]
    neighbours = list(filter(_is_neighbour, records.good("bfe"))) if own else []
    shown = best_sampled(own + neighbours, lambda each: (_scheme(each), str(each.params["curve"]), _names(each)))
    caption = "Encryption to one name, to a path and to a list, beside BFE's encryption to a ciphertext's slots."
    remark = (
        f"The figure is on {_CURVE}. Times include storing the result, or loading the ciphertext, and leave out the "
        "public key's tables. The overhead leaves out the names, the payload and the stored header. BFE decrypts by "
        "encrypting again in full, while the others check only one group element and the secret value."
    )
    panels = _panels([record for record in shown if record.params["curve"] == _CURVE])
    title = "The identity-based schemes"
    return [Section("bfe-identity-based", title, caption, _table(shown), panels, remark, command=_COMMAND)]
