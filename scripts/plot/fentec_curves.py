"""FENTEC's pairing schemes on every curve."""

from cryptosweep.analysis.cells import Records, cell_of, is_on_one_core, subject_of
from cryptosweep.model.record import Record
from cryptosweep.report.figures import Panel
from cryptosweep.report.grouping import best_sampled
from cryptosweep.report.sections import Section
from cryptosweep.report.tables import Table

_SCHEMES = ("fhipe", "dmcfe", "sgp", "quad", "fame", "gpsw", "fabeo-cp", "fabeo-kp")
_CURVES = ["bn-254", "bls-381", "bn-382", "bn-446", "bls-446", "bn-638"]
_COSTS = {"encrypt": "ms", "decrypt": "ms", "ciphertext": "B"}


def _by_curve(records: Records, scheme: str) -> dict[str, Record]:
    """Today's records on one core, with the defaults but for the curve. One curve alone is no comparison."""

    def is_plain(record: Record) -> bool:
        has_defaults = subject_of(scheme, record.params).keys() <= {"curve"}
        return has_defaults and is_on_one_core(record) and not record.has_older_times

    found = best_sampled(filter(is_plain, records.good(scheme)), lambda record: record.params["curve"])
    by_curve = {str(record.params["curve"]): record for record in found}
    return by_curve if len(by_curve) > 1 else {}


def own_sections(records: Records) -> list[Section]:
    table = Table(["scheme", "curve"])
    panels = {metric: Panel("curve", f"{metric} ({unit})", categories=_CURVES) for metric, unit in _COSTS.items()}
    for scheme in _SCHEMES:
        found = _by_curve(records, scheme)
        for curve in sorted(found, key=_CURVES.index):
            for metric, unit in _COSTS.items():
                cell = cell_of(found[curve], metric, unit)
                table.put((scheme, curve), metric, cell)
                panels[metric].add(scheme, _CURVES.index(curve), cell)
    section = Section(
        "fentec-curves",
        "The pairing schemes on every curve",
        "Each scheme at its defaults, on one core.",
        table,
        [panel for panel in panels.values() if panel.series],
        remark="The schemes compute different functions, so compare the curves within one scheme. "
        "bn-638 runs on a field of our own, on GMP, and the other curves on mcl.",
        command="run larger-curves",
    )
    return [section]
