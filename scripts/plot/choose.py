"""Views across the papers: schemes on common axes, and strong scaling. config/sweeps/beyond.yaml has their points."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from cryptosweep.analysis.cells import NOT_RUN, Cell, Records, cell_of, numeric, subject_of
from cryptosweep.model.experiment import Params, assignments
from cryptosweep.model.record import Record
from cryptosweep.report.figures import MAX_SERIES, Panel
from cryptosweep.report.grouping import alike_but_for, most_repeated
from cryptosweep.report.sections import Section
from cryptosweep.report.tables import Table
from cryptosweep.store.labels import security_of

_COMMAND = "run beyond"
_COSTS = {"setup": "ms", "keygen": "ms", "encrypt": "ms", "decrypt": "ms"}
_COSTS |= {"master_public_key": "B", "function_key": "B", "ciphertext": "B"}
_PLOTTED = ("setup", "encrypt", "decrypt", "master_public_key", "function_key", "ciphertext")
_PREPARED = ("precompute", "logarithm_table", "key_tables", "policy_tables")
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
    #: For a step that takes several of its own: their metrics.
    parts: dict[str, tuple[str, ...]] = field(default_factory=dict)
    admits: Callable[[Record], bool] = lambda _: True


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
_WITH_EVALUATION: dict[str, tuple[str, ...]] = {"keygen": ("eval_pk", "keygen"), "decrypt": ("eval_ct", "decrypt")}
_ATTRIBUTE_BASED = [
    Candidate("lattice, AND", "kpabe", _LATTICE, parts=_WITH_EVALUATION, admits=_is_conjunction),
    Candidate(
        "lattice, NAND tree",
        "kpabe",
        _LATTICE | {"assignment": "costliest"},
        parts=_WITH_EVALUATION,
        admits=_has_default_policy,
    ),
    Candidate("GPSW, AND", "gpsw", admits=_has_default_policy),
    Candidate("FAME, AND", "fame", admits=_has_default_policy),
]


def _sum(record: Record, metrics: tuple[str, ...], unit: str) -> Cell:
    cells = [cell_of(record, metric, unit) for metric in metrics]
    values = [cell.value for cell in cells if cell.value is not None]
    if len(cells) == 1 or len(values) < len(cells):
        return next((cell for cell in cells if cell.value is None), cells[0])
    spreads = [cell.spread or (value, value) for cell, value in zip(cells, values, strict=True)]
    spread = (sum(low for low, _ in spreads), sum(high for _, high in spreads))
    return replace(cells[0], value=sum(values), basis="computed", spread=spread)


def _points(candidate: Candidate, records: Records, sizing: set[str]) -> list[Record]:
    """On one core, and with no other parameter changed."""

    def is_comparable(record: Record) -> bool:
        subject = {
            name: value for name, value in subject_of(record.experiment, record.params).items() if name not in sizing
        }
        settings = [record.params[name] for name in ("threads", "ranks", "backend")]
        return subject == candidate.subject and settings == [1, 1, "auto"] and candidate.admits(record)

    return [record for record in records.good(candidate.experiment) if is_comparable(record)]


def _view(
    name: str, title: str, x: str, chosen: list[tuple[Candidate, list[Record]]], size: Callable[[Record], float]
) -> Section:
    costs = Table([x, "scheme", "security (bits)"])
    terms = Table(["scheme", "security (bits)", "encryption", "collusion", "model"])
    panels = {
        each: Panel(x, f"{each.replace('_', ' ')} ({_COSTS[each]})", log_x=True, ticks_at_points=True)
        for each in _PLOTTED
    }
    schemes_at = Counter(each for _, found in chosen for each in set(map(size, found)))
    absent = []
    for candidate, found in chosen:
        points = most_repeated([record for record in found if schemes_at[size(record)] > 1], size)
        if not points:
            terms.rows[candidate.label, NOT_RUN, "", "", ""] = {}
            absent.append(candidate.label)
            continue
        labels = sorted(map(security_of, points), key=lambda label: label.bits or 0)
        weakest = labels[0]
        level = " to ".join(dict.fromkeys([weakest.level, labels[-1].level]))
        terms.rows[candidate.label, level, weakest.who_encrypts, weakest.collusion_limit, weakest.model] = {}
        for record in points:
            key = (str(size(record)), candidate.label, security_of(record).level)
            for metric, unit in _COSTS.items():
                cell = _sum(record, candidate.parts.get(metric, (metric,)), unit)
                costs.put(key, metric.replace("_", " "), cell)
                if candidate.is_plotted and metric in panels:
                    panels[metric].add(f"{candidate.label} ({weakest.who_encrypts})", size(record), cell)
            if prepared := tuple(metric for metric in _PREPARED if metric in record.metrics):
                costs.put(key, "tables, built once", _sum(record, prepared, "ms"))
    costs.rows = dict(sorted(costs.rows.items(), key=lambda row: int(row[0][0])))
    for label in absent if costs.rows else []:
        costs.put(("", label, ""), "setup", Cell("ms", missing=NOT_RUN))
    figure = [panel for panel in panels.values() if panel.series]
    return Section(name, title, "", costs, figure, command=_COMMAND, preface=terms)


def inner_products(records: Records) -> Section:
    def length(record: Record) -> float:
        return numeric(record.params["length"])

    def fits(record: Record) -> bool:
        """The modulus must hold every result that the other schemes can give."""
        return record.experiment != "ss" or 2 * length(record) * _BOUND**2 < _MODULUS

    chosen = [(each, list(filter(fits, _points(each, records, {"length"})))) for each in _INNER_PRODUCTS]
    return replace(
        _view("choose-inner-product", "Inner products", "vector length", chosen, length),
        caption="One core, entries of up to 1000 in size, and parameters that aim at 128 bits, which some miss.",
        remark="What differs: the garbled and affine schemes work modulo 2^31 - 1, which holds every such result, and "
        "are broken by a second key. With the others, as many independent keys as the vector is long give all of it "
        "away, as the function itself does. DDH and the pairings end in a logarithm, so larger entries slow their "
        "decryption. fhipe also hides the key's vector. Times leave out finding a group and building tables. "
        "With AES the master public key is secret too. Garbled and affine keys are alike, so their curves coincide. "
        "The re-keyed and X25519 rows and pk-fhipe are in the table only.",
    )


def attribute_based(records: Records) -> Section:
    def attributes(record: Record) -> float:
        return numeric(record.derived.get("attributes", record.params["attributes"]))

    chosen = [(each, _points(each, records, {"attributes", "policy", "have"})) for each in _ATTRIBUTE_BASED]
    return replace(
        _view("choose-abe", "Lattice against pairing ABE", "attributes", chosen, attributes),
        caption="One core, with the AND of all attributes as the policy, and the lattice paper's NAND tree beside it.",
        remark="What differs: the lattice scheme takes any circuit and rests on ring-LWE, while the pairing schemes "
        "take monotone policies, and a quantum computer would break them. FAME has the policy in the ciphertext, and "
        "the others in the key. The pairing schemes seal 1,024 bytes, and the lattice scheme one bit for each of its n "
        "coefficients. Its keygen here includes eval_pk, and its decrypt eval_ct. With IFMA, FAME's encryption takes "
        "attributes 16 at a time in vector lanes and the rest singly, so 16 are quicker than 10.",
    )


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
    ratio = alone.value / shared.value
    return replace(
        shared, unit="ratio", value=ratio, basis="computed", spread=spread, records=(*shared.records, *alone.records)
    )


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
    return [inner_products(records), attribute_based(records), strong_scaling(records)]
