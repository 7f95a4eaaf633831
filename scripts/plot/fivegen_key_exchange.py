"""5Gen: key exchange on both maps, against the number of parties."""

from cryptosweep.analysis.cells import Records, cell_of, is_on_one_core, numeric, subject_of
from cryptosweep.families import experiments
from cryptosweep.report.figures import Panel
from cryptosweep.report.grouping import best_sampled
from cryptosweep.report.sections import Section
from cryptosweep.report.tables import Table

_MAPS = {"clt": "CLT", "gghlite": "GGHLite"}
_UNITS = {"sample": "ms", "publish": "ms", "agree": "ms", "setup": "ms", "share": "MiB", "public_encodings": "MiB"}


def own_sections(records: Records) -> list[Section]:
    chosen = [
        record
        for record in records.good("key-exchange")
        if subject_of(record.experiment, record.params).keys() <= {"mmap", "parties"}
        and record.params["mmap"] in _MAPS
        and is_on_one_core(record)
    ]
    table = Table(["map", "parties"])
    panels = {
        metric: Panel("parties", f"{metric.replace('_', ' ')} ({unit})", log_x=True, ticks_at_points=True)
        for metric, unit in _UNITS.items()
    }
    for record in best_sampled(chosen, lambda record: (record.params["mmap"], record.params["parties"])):
        name, parties = _MAPS[str(record.params["mmap"])], numeric(record.params["parties"])
        for metric, unit in _UNITS.items():
            cell = cell_of(record, metric, unit)
            table.put([name, str(parties)], metric.replace("_", " "), cell)
            panels[metric].add(name, parties, cell)
    caption = "Non-interactive key exchange at lambda 40, on one thread. All but setup's costs are one party's."
    remark = (
        "The degree is one less than the parties, so a share grows with their number, and the key takes a product for "
        f"each. Security. {experiments()['key-exchange'].security_note}"
    )
    figure = list(panels.values())
    return [Section("fivegen-key-exchange", "Key exchange", caption, table, figure, remark, command="run key-exchange")]
