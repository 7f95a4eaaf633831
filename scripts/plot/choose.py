"""Views across the papers: schemes on common axes, and strong scaling. config/sweeps/beyond.yaml has their points."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from cryptosweep.analysis.cells import NOT_RUN, Cell, Records, cell_of, computed_from, numeric, subject_of
from cryptosweep.families import experiments
from cryptosweep.model.experiment import Params, assignments
from cryptosweep.model.record import TOTALS, Record
from cryptosweep.report.figures import MAX_SERIES, Panel
from cryptosweep.report.grouping import alike_but_for, best_sampled
from cryptosweep.report.sections import TOTALS_REMARK, Section
from cryptosweep.report.tables import Table
from cryptosweep.store.labels import security_of

_COMMAND = "run beyond"
_SIZES = ("master_public_key", "function_key", "ciphertext")
_PLOTTED = {metric: "ms" for step in ("setup", "encrypt", "decrypt") for metric in (step, TOTALS[step])}
_PLOTTED |= dict.fromkeys(_SIZES, "B")
_OLDER_CLOCKS = {
    "fife": "These schemes are streamed, so each step includes writing or reading its objects' bytes.",
    "fentec": "These are the algorithms alone, on objects in memory.",
    "kpabe": "Here keygen is eval_pk and keygen_evaluated, and decrypt is eval_ct and decrypt_evaluated.",
}
_PREPARED = ("precompute", "logarithm_table", "key_tables", "policy_tables", "function_key_tables")
_MODULUS = 2**31 - 1
_BOUND = 1000
_WORKERS = ("threads", "ranks")
_STEPS = ("setup", "keygen", "encrypt", "decrypt", "eval_ct_pk", "puncture_interval_bloom")


@dataclass(frozen=True)
class Candidate:
    label: str
    experiment: str
    #: Its parameters beyond the defaults, but for those that set its size.
    subject: Params = field(default_factory=dict)
    is_plotted: bool = True
    #: For a step that older records have only in parts: their metrics.
    older_parts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    admits: Callable[[Record], bool] = lambda _: True


Chosen = list[tuple[Candidate, dict[float, Record]]]  #: each scheme's records, by their size


def _has_default_policy(record: Record) -> bool:
    return record.params["policy"] is None and record.params["have"] is None


def _is_conjunction(record: Record) -> bool:
    policy, have = record.params["policy"], record.params["have"]
    if not isinstance(policy, str) or not isinstance(have, str):
        return False
    names, held = policy.split(" and "), re.split(r", *", have)
    return names == held and all(re.fullmatch(r"\w+", name) for name in names) and len(set(names)) == len(names)


_INNER_PRODUCTS = [
    Candidate("garbled, AES", "ss", {"modulus": _MODULUS}),
    Candidate("affine, AES", "ss", {"modulus": _MODULUS, "encoding": "affine"}),
    Candidate("garbled, AES, re-keyed", "ss", {"modulus": _MODULUS, "rekey": True}, is_plotted=False),
    Candidate(
        "affine, AES, re-keyed", "ss", {"modulus": _MODULUS, "encoding": "affine", "rekey": True}, is_plotted=False
    ),
    Candidate("garbled, X25519", "ss", {"modulus": _MODULUS, "cipher": "x25519"}, is_plotted=False),
    Candidate(
        "affine, X25519", "ss", {"modulus": _MODULUS, "encoding": "affine", "cipher": "x25519"}, is_plotted=False
    ),
    Candidate("DDH, 3072 bits", "ipfe-ddh", {"modulus_bits": 3072}),
    Candidate("DDH, P-256", "ipfe-ddh-ec"),
    Candidate("Paillier, 3072 bits", "ipfe-paillier", {"modulus_bits": 3072}),
    Candidate("LWE, n = 2048", "ipfe-lwe", {"n": 2048}),
    Candidate("ring-LWE", "ipfe-ring-lwe"),
    Candidate("pairings, fhipe", "fhipe"),
    Candidate("pairings, pk-fhipe", "pk-fhipe", is_plotted=False),
]
_LATTICE: Params = {"security": 128, "gadget_base": "auto"}
_WITH_EVALUATION: dict[str, tuple[str, ...]] = {
    "keygen": ("eval_pk", "keygen_evaluated"),
    "decrypt": ("eval_ct", "decrypt_evaluated"),
}
_ATTRIBUTE_BASED = [
    Candidate("lattice, AND", "kpabe", _LATTICE, older_parts=_WITH_EVALUATION, admits=_is_conjunction),
    Candidate(
        "lattice, NAND tree",
        "kpabe",
        _LATTICE | {"assignment": "costliest"},
        older_parts=_WITH_EVALUATION,
        admits=_has_default_policy,
    ),
    Candidate("GPSW, AND", "gpsw", admits=_has_default_policy),
    Candidate("FAME, AND", "fame", admits=_has_default_policy),
    Candidate("FABEO-KP, AND", "fabeo-kp", admits=_has_default_policy),
    Candidate("FABEO-CP, AND", "fabeo-cp", admits=_has_default_policy),
]


def _sum(record: Record, metrics: tuple[str, ...], unit: str) -> Cell:
    cells = [cell_of(record, metric, unit) for metric in metrics]
    values = [cell.value for cell in cells if cell.value is not None]
    if len(cells) == 1 or len(values) < len(cells):
        return next((cell for cell in cells if cell.value is None), cells[0])
    spreads = [cell.spread or (value, value) for cell, value in zip(cells, values, strict=True)]
    spread = (sum(low for low, _ in spreads), sum(high for _, high in spreads))
    return computed_from(cells, sum(values), spread)


def _points(candidate: Candidate, records: Records, sizing: set[str]) -> list[Record]:
    """On one core, and with no other parameter changed."""

    def is_comparable(record: Record) -> bool:
        subject = {
            name: value for name, value in subject_of(record.experiment, record.params).items() if name not in sizing
        }
        settings = [record.params[name] for name in ("threads", "ranks", "backend")]
        return subject == candidate.subject and settings == [1, 1, "auto"] and candidate.admits(record)

    return [record for record in records.good(candidate.experiment) if is_comparable(record)]


def _scheme_name(candidate: Candidate, points: list[Record]) -> str:
    weakest = min(map(security_of, points), key=lambda label: label.bits or 0)
    return f"{candidate.label} ({weakest.who_encrypts})"


def _terms(chosen: Chosen) -> Table:
    terms = Table(["scheme", "security (bits)", "encryption", "collusion", "model"])
    for candidate, points in chosen:
        if not points:
            terms.rows[candidate.label, NOT_RUN, "", "", ""] = {}
            continue
        labels = sorted(map(security_of, points.values()), key=lambda label: label.bits or 0)
        weakest = labels[0]
        level = " to ".join(dict.fromkeys([weakest.level, labels[-1].level]))
        terms.rows[candidate.label, level, weakest.who_encrypts, weakest.collusion_limit, weakest.model] = {}
    return terms


def _tables_built(record: Record) -> dict[str, Cell]:
    prepared = tuple(metric for metric in _PREPARED if metric in record.metrics)
    return {"tables, built once": _sum(record, prepared, "ms")} if prepared else {}


def _totals_and_sizes(_: Candidate, record: Record) -> dict[str, Cell]:
    """Of an older record only the sizes are like every other scheme's."""
    sizes = {metric: cell_of(record, metric, "B") for metric in _SIZES}
    if record.has_older_times:
        return dict.fromkeys(TOTALS.values(), Cell("ms", missing=NOT_RUN)) | sizes
    return {metric: cell_of(record, metric, "ms") for metric in TOTALS.values()} | sizes | _tables_built(record)


def _older_times(candidate: Candidate, record: Record) -> dict[str, Cell]:
    return {step: _sum(record, candidate.older_parts.get(step, (step,)), "ms") for step in TOTALS} | _tables_built(
        record
    )


def _costs(
    x: str, chosen: Chosen, cells_of: Callable[[Candidate, Record], dict[str, Cell]]
) -> tuple[Table, list[Panel]]:
    table = Table([x, "scheme", "security (bits)"])
    panels = {
        metric: Panel(x, f"{metric.replace('_', ' ')} ({unit})", log_x=True, ticks_at_points=True)
        for metric, unit in _PLOTTED.items()
    }
    for candidate, points in chosen:
        for size, record in points.items():
            key = (str(size), candidate.label, security_of(record).level)
            for metric, cell in cells_of(candidate, record).items():
                table.put(key, metric.replace("_", " "), cell)
                if candidate.is_plotted and metric in panels and cell.value is not None:
                    panels[metric].add(_scheme_name(candidate, list(points.values())), size, cell)
    table.rows = dict(sorted(table.rows.items(), key=lambda row: int(row[0][0])))
    return table, [panel for panel in panels.values() if panel.series]


def _at_shared_sizes(found: list[tuple[Candidate, list[Record]]], size: Callable[[Record], float]) -> Chosen:
    """One record for each size at which another scheme was measured too."""
    schemes_at = Counter(each for _, records in found for each in set(map(size, records)))
    return [
        (candidate, {size(record): record for record in best_sampled(records, size) if schemes_at[size(record)] > 1})
        for candidate, records in found
    ]


def _older_views(view: Section, x: str, chosen: Chosen) -> list[Section]:
    """One for each family, since each put other things on the clock. No run can fill them, so they have no command."""
    families: dict[str, Chosen] = {}
    for candidate, points in chosen:
        older = {size: record for size, record in points.items() if record.has_older_times}
        families.setdefault(experiments()[candidate.experiment].family, []).append((candidate, older))
    caption = "The times of those points above whose records have no totals. Compare them only with one another."
    return [
        Section(
            f"{view.name}-{family}",
            f"{view.title}: older times of {family}",
            caption,
            *_costs(x, own, _older_times),
            remark=_OLDER_CLOCKS[family],
        )
        for family, own in families.items()
    ]


def _views(name: str, title: str, caption: str, differences: str, x: str, chosen: Chosen) -> list[Section]:
    """All schemes together, and then the times of older records."""
    table, figure = _costs(x, chosen, _totals_and_sizes)
    for candidate, points in chosen if table.rows else []:
        if not points:
            table.put(("", candidate.label, ""), "setup total", Cell("ms", missing=NOT_RUN))
    remark = f"{TOTALS_REMARK} What differs: {differences}"
    view = Section(name, title, caption, table, figure, remark, command=_COMMAND, preface=_terms(chosen))
    return [view, *_older_views(view, x, chosen)]


def inner_products(records: Records) -> list[Section]:
    def length(record: Record) -> float:
        return numeric(record.params["length"])

    def fits(record: Record) -> bool:
        """The modulus must hold every result that the other schemes can give."""
        return record.experiment != "ss" or 2 * length(record) * _BOUND**2 < _MODULUS

    found = [(each, list(filter(fits, _points(each, records, {"length"})))) for each in _INNER_PRODUCTS]
    caption = "One core, entries of up to 1000 in size, and parameters that aim at 128 bits, which some miss."
    differences = (
        "the garbled and affine schemes work modulo 2^31 - 1, which holds every such result, and "
        "are broken by a second key. With the others, as many independent keys as the vector is long give all of it "
        "away, as the function itself does. DDH and the pairings end in a logarithm, so larger entries slow their "
        "decryption. fhipe also hides the key's vector. Times leave out finding a group and building tables. "
        "With AES the master public key is secret too. Garbled and affine keys are alike, so their curves coincide. "
        "The re-keyed and X25519 rows and pk-fhipe are in the table only."
    )
    chosen = _at_shared_sizes(found, length)
    return _views("choose-inner-product", "Inner products", caption, differences, "vector length", chosen)


def attribute_based(records: Records) -> list[Section]:
    def attributes(record: Record) -> float:
        return numeric(record.derived.get("attributes", record.params["attributes"]))

    found = [(each, _points(each, records, {"attributes", "policy", "have"})) for each in _ATTRIBUTE_BASED]
    caption = "One core, with the AND of all attributes as the policy, and the lattice paper's NAND tree beside it."
    differences = (
        "the lattice scheme takes any circuit and rests on ring-LWE, while the pairing schemes "
        "take monotone policies, and a quantum computer would break them. FAME and FABEO-CP have the policy in the "
        "ciphertext, and the others in the key. FABEO's proof needs generic groups. The pairing schemes seal 1,024 "
        "bytes, and the lattice scheme one bit for each of its n coefficients. Its keygen and decrypt include "
        "evaluating the policy. With IFMA, FAME's encryption takes attributes 16 at a time in vector lanes and the "
        "rest singly, so 16 are quicker than 10."
    )
    chosen = _at_shared_sizes(found, attributes)
    return _views("choose-abe", "Lattice against pairing ABE", caption, differences, "attributes", chosen)


def _longest_step(record: Record) -> str | None:
    """Chosen on one core, so that the choice does not favour a step that scales well."""
    times = {name: each.value for name, each in record.metrics.items() if each.is_time}
    return max([name for name in times if name in _STEPS] or times, key=lambda name: times[name], default=None)


def _speed_up(alone: Cell, shared: Cell) -> Cell:
    if not alone.value or not shared.value:
        return Cell("ratio", missing=shared.missing or "a time is zero")
    if alone.origin != shared.origin:
        return Cell("ratio", missing="the run on one core is from another machine or build")
    spread = None
    if alone.spread and shared.spread and shared.records != alone.records:
        spread = (alone.spread[0] / shared.spread[1], alone.spread[1] / shared.spread[0])
    return replace(computed_from([shared, alone], alone.value / shared.value, spread), unit="ratio")


def strong_scaling(records: Records) -> Section:
    """Of any point that was run on one core and on several."""
    table = Table(["point", "step", "over", "cores"])
    panels = {
        each: Panel(each, "speed-up over one core", may_log_y=False, ticks_at_points=True, diagonal="ideal")
        for each in _WORKERS
    }
    own_cores = [record for record in records.good() if not record.params.get("oversubscribe")]
    labels: dict[str, None] = {}
    for workers, other in (_WORKERS, _WORKERS[::-1]):
        groups = alike_but_for([each for each in own_cores if each.params.get(other) == 1], workers)
        for group in sorted(
            (each for each in groups if 1 in each and len(each) > 1), key=lambda each: each[1].experiment
        ):
            alone = group[1]
            point = " ".join([alone.experiment, *assignments(subject_of(alone.experiment, alone.params))])
            step = _longest_step(alone)
            if step is None or (point, step, workers, "1") in table.rows:
                continue
            label = f"{point[:70]}: {step}"
            labels[label] = None
            for record in sorted(group.values(), key=lambda each: numeric(each.params[workers])):
                count, time = numeric(record.params[workers]), cell_of(record, step, "ms")
                speed_up = _speed_up(cell_of(alone, step, "ms"), time)
                key = (point, step, workers, str(count))
                table.put(key, "time", time)
                table.put(key, "speed-up", speed_up)
                table.put(
                    key, "efficiency", replace(speed_up, value=speed_up.value and speed_up.value / count, spread=None)
                )
                if list(labels).index(label) < MAX_SERIES:
                    panels[workers].add(label, count, speed_up)
    caption = "The same work on more cores, for the step that is longest on one. Points that share cores are left out."
    remark = "Each count is a run of its own, so a machine whose speed drifts can show an efficiency above 1."
    if len(labels) > MAX_SERIES:
        remark += f" The plot shows {MAX_SERIES} of {len(labels)} points."
    figure = [panel for panel in panels.values() if panel.series]
    return Section("choose-scaling", "Strong scaling", caption, table, figure, remark, command=_COMMAND)


def own_sections(records: Records) -> list[Section]:
    return [*inner_products(records), *attribute_based(records), strong_scaling(records)]
