"""Views across the papers: the best scheme for each question, schemes on common axes, and strong scaling.

They take whatever a store has of a function class. config/sweeps/beyond.yaml has points for them all.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from cryptosweep.analysis.cells import Cell, Records, cell_of, computed_from, family_of, numeric, subject_of
from cryptosweep.analysis.choose.candidates import work_of
from cryptosweep.analysis.choose.costs import BUILT_ONCE, ONCE, SIZES, Cost
from cryptosweep.analysis.choose.question import TOPICS, Question, Requirements, Topic
from cryptosweep.analysis.choose.ranking import Answer, Measured
from cryptosweep.analysis.choose.stored import Survey, section_name, timed_apart
from cryptosweep.inputs.published import short_title
from cryptosweep.locations import PROGRAM
from cryptosweep.model.experiment import assignments
from cryptosweep.model.phrases import with_and
from cryptosweep.model.quantities import plural
from cryptosweep.model.record import TOTALS, Record
from cryptosweep.report.chapters import SCALING
from cryptosweep.report.figures import MAX_SERIES, Panel
from cryptosweep.report.grouping import alike_but_for
from cryptosweep.report.sections import TOTALS_REMARK, Section
from cryptosweep.report.tables import Table, condensed

_COMMAND = "run beyond"
_LEAD = "next / best"
_PLOTTED = {metric: "ms" for step in ("setup", "encrypt", "decrypt") for metric in (step, TOTALS[step])}
_PLOTTED |= dict.fromkeys(SIZES, "B")
#: The families that have older records of each topic, and what those had on the clock.
_IN_MEMORY = "These are the algorithms alone, on objects in memory."
_OLDER_CLOCKS = {
    "inner-product": {
        "fife": "These schemes are streamed, so each step includes writing or reading its objects' bytes.",
        "fentec": _IN_MEMORY,
    },
    "abe": {
        "kpabe": "Here keygen is eval_pk and keygen_evaluated, and decrypt is eval_ct and decrypt_evaluated.",
        "fentec": _IN_MEMORY,
    },
    "quadratic": {"fentec": _IN_MEMORY},
}
#: What a reader of each view must know, if the view has one of these experiments.
_DIFFERENCES = {
    ("ss", "stateful", "gvw", "gvw-balanced"): (
        "The garbled and affine schemes work modulo a prime that holds every result. With AES their master public key "
        "is secret too. Their keys are alike in both encodings, so those curves coincide."
    ),
    ("ipfe-ddh", "ipfe-ddh-ec", "fhipe", "pk-fhipe", "sgp", "quad"): (
        "DDH and the pairings end in a logarithm, so larger entries slow their decryption. As many independent keys "
        "as the message has unknowns give all of it away, as the function itself does."
    ),
    ("kpabe",): (
        "The lattice scheme takes any circuit, and seals one bit for each of its n coefficients. Its keygen and "
        "decrypt include evaluating the policy. The pairing schemes take monotone policies, and seal 1,024 bytes."
    ),
    ("fame",): (
        "With IFMA, FAME's encryption takes attributes 16 at a time in vector lanes and the rest singly, so 16 are "
        "quicker than 10."
    ),
}
_WORKERS = ("threads", "ranks")
_STEPS = ("setup", "keygen", "encrypt", "decrypt", "eval_ct_pk", "puncture_interval_bloom")


def _briefly(needs: Requirements) -> str:
    parts = [f"{needs.security} bits" if needs.security else "any level", "post-quantum" * needs.post_quantum]
    return ", ".join(filter(None, [*parts, "" if needs.collusion == "unbounded" else plural(needs.collusion, "key")]))


def _in_words(answers: list[Answer]) -> str:
    costs = defaultdict(list)
    for answer in answers:
        tie = " (too close to call)" if answer.cost.is_time else " (tied)"
        costs[answer.ranking[0].title].append(answer.cost.noun + tie * bool(answer.close))
    best = "; ".join(f"{name} for {with_and(own)}" for name, own in costs.items())
    left_out = next(filter(None, map(timed_apart, answers)), "")
    return f"{best}. {left_out}" if left_out else best


def _best_row(table: Table, answer: Answer) -> None:
    question, (best, second, *_) = answer.question, answer.ranking
    close = with_and([each.title for each in answer.close])
    notes = [f"Too close to call: {close}." if answer.cost.is_time else f"As small: {close}."] * bool(close)
    notes += filter(None, [timed_apart(answer)])
    if answer.cost.is_time and best.record.has_older_times:
        notes.append(f"Only among the older times of {short_title(family_of(best.record))}, which have no totals.")
    elif not answer.by_totals:
        notes.append("Without storing and loading, which one of the schemes cannot do.")
    names = (answer.cost.noun, best.candidate.name, second.candidate.name)
    key = (*map(str, question.sizes.values()), _briefly(question.needs), *names)
    kind, unit = ("time", "ms") if answer.cost.is_time else ("size", "B")
    cell = answer.cost.cell(best.record, best.candidate.variant, answer.by_totals, unit)
    table.put(key, kind, replace(cell, notes=(*cell.notes, *notes)))
    if best.cost.value and second.cost.value:
        ratio = computed_from([second.cost, best.cost], second.cost.value / best.cost.value)
        bound = ", which cannot store or load its objects, so this is a lower bound" * second.is_lower_bound
        note = f"Next is {second.title}{bound}."
        table.put(key, _LEAD, replace(ratio, unit="", is_time=False, includes=(), notes=(note,)))


def best_schemes(survey: Survey) -> Section:
    topic, commands = survey.topic, Table(["question", "best", "command"])
    table = Table([*(name for name, _ in topic.sizes), "requirements", "cost", "best", "next"], csv_only={"next"})
    for answers in survey.answers():
        question = answers[0].question
        commands.rows[str(question), _in_words(answers), " ".join([PROGRAM, "choose", *question.words()])] = {}
        for answer in answers:
            _best_row(table, answer)
    table.titles = {title: None for title in ("time", "size", _LEAD) if title in table.titles}
    return Section(
        section_name(topic),
        f"{topic.title}: the best scheme",
        "Among the stored records on one core that meet each question's requirements.",
        condensed(table),
        remark="With this store as its --out, a command also measures the other candidates, or says why they are out.",
        command=_COMMAND,
        preface=commands,
    )


class _Shown(NamedTuple):
    question: Question
    scheme: Measured

    @property
    def label(self) -> str:
        """With whatever else sets the record apart, so that one curve has one choice of parameters."""
        candidate, record = self.scheme.candidate, self.scheme.record
        told = {*candidate.variant.params, *candidate.variant.preferred, *self.question.topic.inputs}
        own = work_of(subject_of(record.experiment, record.params))
        return " ".join([candidate.name, *assignments({name: own[name] for name in own if name not in told})])


def _terms(shown: list[_Shown]) -> Table:
    by_label = defaultdict(list)
    for each in shown:
        by_label[each.label].append(each.scheme.record.security)
    terms = Table(["scheme", "security (bits)", "encryption", "collusion", "model"])
    for name, labels in by_label.items():
        weakest, *_ = labels = sorted(labels, key=lambda label: label.bits or 0)
        level = " to ".join(dict.fromkeys([weakest.level, labels[-1].level]))
        terms.rows[name, level, weakest.who_encrypts, weakest.collusion_limit, weakest.model] = {}
    return terms


def _built_once(scheme: Measured) -> dict[str, Cell]:
    if not any(metric in scheme.record.metrics for metric in BUILT_ONCE):
        return {}
    return {"built once": Cost.of(ONCE).cell(scheme.record, scheme.candidate.variant, unit="ms")}


def _totals_and_sizes(scheme: Measured) -> dict[str, Cell]:
    """Of an older record only the sizes are like every other scheme's."""
    record = scheme.record
    sizes = {metric: cell_of(record, metric, "B") for metric in SIZES}
    if record.has_older_times:
        return sizes
    return {metric: cell_of(record, metric, "ms") for metric in TOTALS.values()} | sizes | _built_once(scheme)


def _older_times(scheme: Measured) -> dict[str, Cell]:
    steps = {step: Cost.of(step).cell(scheme.record, scheme.candidate.variant, unit="ms") for step in TOTALS}
    return steps | _built_once(scheme)


def _plotted(shown: list[_Shown]) -> list[_Shown]:
    """The curves of two points or more, at the other sizes that have the most points."""

    def rest(each: _Shown) -> tuple[int, ...]:
        return tuple(each.question.sizes.values())[1:]

    usual = [each for each in shown if not each.scheme.candidate.variant.is_optional]
    lengths = Counter((rest(each), each.label) for each in usual)
    curves = [each for each in usual if lengths[rest(each), each.label] > 1]
    counts = Counter(map(rest, curves))
    return [each for each in curves if rest(each) == counts.most_common(1)[0][0]]


def _costs(
    topic: Topic, shown: list[_Shown], cells_of: Callable[[Measured], dict[str, Cell]]
) -> tuple[Table, list[Panel]]:
    x, *others = (name for name, _ in topic.sizes)
    table = Table([x, *others, "scheme", "security (bits)"])
    for each in shown:
        key = (*map(str, each.question.sizes.values()), each.label, each.scheme.record.security.level)
        for metric, cell in cells_of(each.scheme).items() if key not in table.rows else ():
            table.put(key, metric.replace("_", " "), cell)
    table.titles = dict.fromkeys(sorted(table.titles, key=lambda title: title.replace(" ", "_") in SIZES))
    panels: dict[str, Panel] = {}
    for each in _plotted(shown):
        x_label = ", ".join([x, *assignments({name: each.question.sizes[name] for name in others})])
        secrecy = " (secret-key)" * (each.scheme.record.security.keys == "secret" and "secret-key" not in each.label)
        for metric, cell in cells_of(each.scheme).items():
            if metric in _PLOTTED and cell.value is not None:
                y_label = f"{metric.replace('_', ' ')} ({_PLOTTED[metric]})"
                panel = panels.setdefault(metric, Panel(x_label, y_label, log_x=True, ticks_at_points=True))
                panel.add(each.label + secrecy, each.question.sizes[x], cell)
    return condensed(table), [panels[metric] for metric in _PLOTTED if metric in panels]


def _older_view(topic: Topic, family: str, shown: list[_Shown]) -> Section:
    """Each family put other things on the clock. No run can fill it, so it has no command."""
    own = [each for each in shown if each.scheme.record.has_older_times and family_of(each.scheme.record) == family]
    return Section(
        f"choose-{topic.name}-{family}",
        f"{topic.title}: older times of {short_title(family)}" if own else "",
        "The times of those points above whose records have no totals. Compare them only with one another.",
        *_costs(topic, own, _older_times),
        remark=_OLDER_CLOCKS[topic.name][family],
    )


def views(survey: Survey) -> list[Section]:
    """All schemes together, at each size that two of them have, and then the times of older records."""
    topic, shown = survey.topic, []
    for question in sorted(survey.questions, key=lambda each: [*each.sizes.values()]):
        schemes = survey.schemes(question)
        shown += [_Shown(question, each) for each in schemes if len(schemes) > 1]
    names = {each.scheme.record.experiment for each in shown}
    remarks = [TOTALS_REMARK, *(text for some, text in _DIFFERENCES.items() if names.intersection(some))]
    view = Section(
        f"choose-{topic.name}",
        f"{topic.title}: all schemes",
        "On one core. Each scheme has its cheapest stored parameters that reach 128 bits, or else its strongest.",
        *_costs(topic, shown, _totals_and_sizes),
        remark=" ".join(remarks),
        command=_COMMAND,
        preface=_terms(shown),
    )
    return [view, *(_older_view(topic, family, shown) for family in _OLDER_CLOCKS[topic.name])]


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
    good = records.good()
    scaled = {
        each.experiment for each in good if each.params.get("threads", 1) != 1 or each.params.get("ranks", 1) != 1
    }
    own_cores = [each for each in good if each.experiment in scaled and not each.params.get("oversubscribe")]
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
    return Section(SCALING, "Strong scaling", caption, table, figure, remark, command=_COMMAND)


def own_sections(records: Records) -> list[Section]:
    surveys = [Survey(topic, records) for topic in TOPICS.values()]
    return [*map(best_schemes, surveys), *(view for each in surveys for view in views(each)), strong_scaling(records)]
