"""The lattice ABE on one predicate as a formula, as a circuit with fan-out, and on integer attributes."""

from cryptosweep.analysis.cells import Records, cell_of, is_on_one_core, numeric, subject_of
from cryptosweep.model.record import Record
from cryptosweep.report.figures import Panel
from cryptosweep.report.grouping import best_sampled
from cryptosweep.report.sections import Section
from cryptosweep.report.tables import Table
from cryptosweep.store.labels import security_of

#: In this order, so that a form has one colour in all figures.
_FORMS = {"kpabe-arithmetic": "integers", "kpabe-circuit": "circuit on bits", "kpabe": "formula"}
_COLUMNS = {
    "products": "count",
    "ciphertext_products": "count",
    "keygen": "ms",
    "encrypt": "ms",
    "decrypt": "ms",
    "ciphertext": "MB",
}
_PANELS = ("keygen", "decrypt", "ciphertext")
_REMARK = (
    "Each point has the least sizes for 128 bits, at its cheapest base. keygen includes eval_pk, and decrypt includes "
    "eval_ct. Every attribute has its largest value. Decryption leaves out the operands that are multiplied by 0, "
    "which spares a formula most of its work; ciphertext products counts the rest."
)


def _bits_of(record: Record) -> int:
    return int(numeric(record.derived["attributes"] if record.experiment == "kpabe" else record.params["bits"]))


def _is_majority_formula(record: Record) -> bool:
    count = _bits_of(record)
    names = ", ".join(f"x{i + 1}" for i in range(count))
    wanted = {"policy": f"{count // 2 + 1} of ({names})", "have": names, "gadget_base": "auto", "fold": False}
    return subject_of("kpabe", record.params) == wanted


def _is_predicate(record: Record, predicate: str) -> bool:
    if not is_on_one_core(record):
        return False
    if record.experiment == "kpabe":
        return predicate == "majority" and _is_majority_formula(record)
    is_plain = subject_of(record.experiment, record.params).keys() - {"predicate"} == {"bits"}
    return is_plain and record.params["predicate"] == predicate


def _section(records: Records, predicate: str, x_label: str, title: str, caption: str) -> Section:
    table = Table(["form", x_label, "n", "modulus bits", "security"])
    panels = {name: Panel(x_label, f"{name} ({_COLUMNS[name]})", log_x=True, ticks_at_points=True) for name in _PANELS}
    for experiment, form in _FORMS.items():
        found = [record for record in records.good(experiment) if _is_predicate(record, predicate)]
        for record in best_sampled(found, _bits_of):
            sizes = [_bits_of(record), record.derived["n"], record.derived["modulus_bits"]]
            for metric, unit in _COLUMNS.items():
                cell = cell_of(record, metric, unit)
                table.put([form, *map(str, sizes), security_of(record).level], metric.replace("_", " "), cell)
                if metric in panels:
                    panels[metric].add(form, _bits_of(record), cell)
    figure = list(panels.values())
    return Section(f"kpabe-{predicate}", title, caption, table, figure, _REMARK, command="run lattice-circuits")


def own_sections(records: Records) -> list[Section]:
    majority = (
        "That over half of the attributes are 1: as a formula, a circuit of adders, and a comparison of their sum."
    )
    width = "bits of x and y"
    return [
        _section(records, "majority", "attributes", "A formula, a circuit and a sum", majority),
        _section(records, "sum", width, "A sum on bits and on integers", "The policy x + y == c; one thread."),
        _section(records, "product", width, "A product on bits and on integers", "The policy x * y == c; one thread."),
    ]
