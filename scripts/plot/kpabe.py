"""The lattice ABE paper: how it lays out its tables, and what a larger gadget base does."""

from dataclasses import replace

from cryptosweep.analysis.cells import Records, cell_of, numeric, subject_of
from cryptosweep.analysis.formulas import formula_of
from cryptosweep.inputs import published
from cryptosweep.inputs.published import Item, Row
from cryptosweep.model.record import Record
from cryptosweep.report.figures import Panel
from cryptosweep.report.grouping import best_sampled
from cryptosweep.report.sections import Layout, Section, keys, metric_title
from cryptosweep.report.tables import Table
from cryptosweep.store.labels import security_of

_GPUS = {"titan-x": "Titan X", "titan-xp": "Titan Xp", "formula": "Titan X"}
_DIGITS = {"binary": "binary", "naf": "NAF"}
_HEADINGS = ["attributes", "gadget base", "n", "k", "security"]
_TITLES = {
    "eval_ct_pk": "Changing: eval_ct_pk",
    "eval_ct": "Fixed: eval_ct",
    "crt_primes_encrypt": "CRT primes to encrypt",
    "crt_primes_eval": "CRT primes to evaluate",
    "log2_noise_mean": "log2 of the mean",
    "log2_noise_stddev": "log2 of the deviation",
}


def _title(row: Row) -> str:
    return _TITLES.get(row.metric, metric_title(row))


def _symbolic(row: Row) -> Row:
    """Table IV prints inequalities, which go to the row's heading."""
    return replace(row, parameters=row.parameters | {"limit": formula_of(row)}, note="", relation="=", unit="bits")


def _estimate_title(row: Row) -> str:
    source = "experimental" if row.implementation == "experimental" else _DIGITS[row.parameters["decomposition"]]
    return f"{source} {row.metric}"


_LAYOUTS = {
    "table-II": Layout(
        keys("attributes"),
        remark="Ours is one thread, at the n and k of table VII with a prime modulus. The paper omits PALISADE's. "
        "As in the paper, keygen and decrypt leave out evaluation: ours are keygen_evaluated and decrypt_evaluated.",
    ),
    "table-IV": Layout(
        keys("operation", "modulus", "limit"),
        lambda _: "log2 of the right side",
        adjust=_symbolic,
        remark="The paper's limits, with P = 2^64 - 2^32 + 1 and m = k + 2, taken at n = 4096 and k = 89. They give "
        "the prime counts of table VII. Our own products need no CRT. Three cells are lost from our copy of the paper.",
    ),
    "table-VII": Layout(
        {**keys("attributes", "k", "n", "modulus"), "GPU": lambda row: _GPUS[row.implementation]},
        _title,
        extra={"lattice attack": ("lattice_bits", "bits"), "noise margin": ("noise_margin", "bits")},
        remark="Ours is one CPU thread at the paper's parameters, with base 2, on attributes that leave no gate out. "
        "The lattice attack is costed by the MATZOV model; the security is the lesser of that and the seed's 128 bits.",
    ),
    "table-VIII": Layout(
        keys("decomposition", "depth"),
        _title,
        extra={"our prediction": ("log2_noise_bound", "bits"), "real noise": ("log2_noise_measured", "bits")},
        remark="The first columns are the paper's equation 11, which starts from less noise than a ciphertext has "
        "and allows the sampler a bias. The last two are a real ciphertext's deviation, predicted and measured.",
    ),
    "table-IX": Layout(
        keys("attributes", "depth"),
        _estimate_title,
        extra={"k for 128 bits": ("secure_modulus_bits", "bits"), "n for 128 bits": ("secure_n", "count")},
        remark="Ours repeats the paper's searches, with equation 4 for its experimental values. "
        "The last two columns are our own search, for the NAF and today's security estimate.",
    ),
    "figure-3": Layout(
        keys("log2_error_mean", "depth"),
        _title,
        x="depth",
        curve=lambda row: f"sampler's mean 2^{row.parameters['log2_error_mean']}",
        panel=lambda row: f"{_title(row)} of the noise",
        x_label="depth of the tree",
        remark="The paper's plotted values and axes are lost, so this is its equation 11 at n = 4096 and k = 89.",
    ),
}


def layout_of(item: Item) -> Layout:
    return _LAYOUTS[item.item]


def _secure_trees(records: Records) -> list[Record]:
    """Benchmark trees whose sizes were searched for 128 bits. Those that an older cost model chose may miss that."""
    return [
        record
        for record in records.good("kpabe")
        if subject_of("kpabe", record.params).keys() - {"gadget_base"} == {"attributes", "security", "assignment"}
        and (record.params["security"], record.params["ranks"], record.params["backend"]) == (128, 1, "auto")
    ]


def _chosen_sizes(record: Record) -> list[str]:
    return [str(record.derived[name]) for name in ("attributes", "gadget_base", "n", "modulus_bits")]


def _headings_of(record: Record) -> list[str]:
    return [*_chosen_sizes(record), security_of(record).level]


def _one_for_each_size(records: list[Record]) -> list[Record]:
    return best_sampled(records, lambda record: tuple(map(int, _chosen_sizes(record))))


def _against_the_base(records: list[Record]) -> Section:
    shown = {"eval_ct_pk": "ms", "ciphertext": "MB", "lattice_bits": "bits"}
    titles = {metric: metric.replace("_bits", " attack") for metric in shown}
    table = Table(_HEADINGS)
    panels = {metric: Panel("log2 of the gadget base", f"{titles[metric]} ({unit})") for metric, unit in shown.items()}
    for record in _one_for_each_size([each for each in records if each.params["threads"] == 1]):
        for metric, unit in shown.items():
            cell = cell_of(record, metric, unit)
            table.put(_headings_of(record), titles[metric], cell)
            base_bits = int(numeric(record.derived["gadget_base"])).bit_length() - 1
            panels[metric].add(f"{record.derived['attributes']} attributes", base_bits, cell)
    caption = "Time, size and the cheapest lattice attack against the gadget base, at security=128; one thread."
    remark = "A larger base means fewer digits and more noise. The curves jump where the noise makes n double."
    return Section("kpabe-base", "The gadget base", caption, table, list(panels.values()), remark, command="run beyond")


def _against_the_gpus(records: list[Record]) -> Section:
    paper = published.paper("kpabe")
    printed = {
        (row.parameters["attributes"], row.implementation, row.metric): row.value
        for row in paper.rows(paper.items["table-VII"])
        if row.parameters["modulus"] == "composite"
    }
    rivals = {"eval_ct_pk": ("titan-x", "eval_ct_pk"), "eval_ct_folded": ("titan-xp", "eval_ct")}
    table = Table(_HEADINGS)
    chosen = [each for each in records if (each.params["threads"], each.params["gadget_base"]) == (2, "auto")]
    for record in _one_for_each_size(chosen):
        for metric, (gpu, theirs) in rivals.items():
            value = printed.get((str(record.derived["attributes"]), gpu, theirs), "")
            title = f"{metric}, beside the {_GPUS[gpu]}'s {_TITLES[theirs].split(':')[0]}"
            table.put(_headings_of(record), title, replace(cell_of(record, metric, "ms"), published=value))
    caption = "Two CPU threads at security=128 and the cheapest base, beside table VII's GPUs with a composite modulus."
    remark = "Hardware and parameters both differ: the paper has base 2, and no folded key."
    return Section("kpabe-two-cores", "Two cores and the GPUs", caption, table, remark=remark, command="run beyond")


def _on_our_gpus(records: Records) -> Section:
    paper = published.paper("kpabe")
    on_gpus = [record for record in records.good("kpabe") if record.provenance.gpu]
    table = Table(["our GPU", "attributes", "k", "n", "modulus"])
    for gpu in sorted({str(record.provenance.gpu) for record in on_gpus}):
        own = Records({record.id: record for record in on_gpus if record.provenance.gpu == gpu})
        for row in paper.rows(paper.items["table-VII"]):
            if row.implementation == "titan-xp" and (cell := own.beside(row)).records:
                table.put([gpu, *(row.parameters[name] for name in table.keys[1:])], _title(row), cell)
    caption = "Our times with backend=cuda at the paper's parameters, beside the Titan Xp's."
    remark = "The hardware differs. Ours include all copies to and from host memory, where the ciphertext is kept."
    return Section("kpabe-gpu", "Table VII on our GPU", caption, table, remark=remark)


def own_sections(records: Records) -> list[Section]:
    trees = _secure_trees(records)
    return [_against_the_base(trees), _against_the_gpus(trees), _on_our_gpus(records)]
