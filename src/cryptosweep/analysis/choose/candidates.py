"""The schemes that could answer a question: each experiment of its function class, in its family's variants."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ...families import experiments, families, is_outside, load_script
from ...model.errors import BadInput
from ...model.experiment import SAMPLING_SETTINGS, Experiment, Params, Value, level_in
from ...model.phrases import with_and
from ...model.record import Record
from ...model.security import Security
from .question import Question, Topic


@dataclass(frozen=True)
class Variant:
    """One way to run an experiment for a question. A family's candidates script makes them."""

    #: The values that every record of it has, its sizes among them.
    params: Mapping[str, Value]
    name: str = ""
    #: Further values to measure it with, which a stored record may have otherwise.
    preferred: Mapping[str, Value] = field(default_factory=dict)
    #: Whether such a record still does the question's work. Without it, the function class must draw its inputs.
    admits: Callable[[Params], bool] | None = None
    #: The fields of its label that are known beforehand, so that it is not measured in vain.
    label: Security = field(default_factory=Security)
    caveat: str = ""  #: what its user must know, beyond the label
    objection: str = ""  #: why it cannot answer the question
    #: It counts only where it is stored, as befits one that another variant beats at every cost.
    is_optional: bool = False
    seconds: float = 0  #: an estimate, for a driver that gives none
    #: For a step that older records have only in parts: their metrics.
    older_parts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Candidate:
    experiment: Experiment
    variant: Variant
    function_class: str

    @property
    def name(self) -> str:
        return f"{self.experiment.name} ({self.variant.name})" if self.variant.name else self.experiment.name

    @property
    def is_users_own(self) -> bool:
        return is_outside(self.experiment.family)

    def does_the_work(self, params: Params, topic: Topic) -> bool:
        """Whether a record with these parameters, defaults included, is of this variant."""
        variant, defaults = self.variant, self.experiment.defaults
        if any(params.get(name) != value for name, value in variant.params.items()):
            return False
        if variant.admits:
            return variant.admits(params)
        return all(params.get(name) == defaults.get(name) for name in topic.inputs)

    def objection(self, question: Question, record: Record | None = None) -> str:
        """Why it is out: by its good record, or else by what is known before it is measured. Empty if it is not."""
        needs = question.needs
        if needs.policy and self.function_class != f"{needs.policy}-policy":
            return f"its policy is in the {self.function_class.removesuffix('-policy')}"
        label, level = (record.security, level_in(record.params)) if record else (self.variant.label, 0)
        if objection := "; ".join(needs.objections(label, level)):
            return objection + self.way_in(question, label)
        if self.variant.objection or not record or not (unstated := needs.unstated_in(label)):
            return self.variant.objection
        advice = ", which you can add (see docs/security.md)" * self.is_users_own + self.way_in(question, label)
        return f"its security label does not state its {with_and(unstated)}{advice}"

    def way_in(self, question: Question, label: Security) -> str:
        """The end of a reason: the arguments that admit a user's own scheme with this label, if there are any."""
        relaxed = question.needs.relaxed_for(label)
        if not self.is_users_own or any(relaxed.objections(label)) or relaxed.unstated_in(label):
            return ""
        words = [word for word in relaxed.words() if word not in question.needs.words()]
        return f"; it takes part with {' '.join(words)}" if words else ""


def work_of(params: Params) -> Params:
    """Without the level that was asked for, and the settings that only choose the samples."""
    return {name: value for name, value in params.items() if name not in (*SAMPLING_SETTINGS, "seed", "security")}


@contextmanager
def _running(script: Path | None) -> Iterator[None]:
    """The script may be a user's."""
    try:
        yield
    except Exception as error:
        raise BadInput(f"{script}: {type(error).__name__}: {error}") from None


def _declared(family: str, function_class: str) -> dict[str, Callable[[Question], list[Variant]]]:
    with _running(script := families()[family].candidates):
        declared = dict(load_script(script).VARIANTS.get(function_class, {})) if script else {}
    return declared


def experiments_for(topic: Topic) -> dict[Experiment, str]:
    """With their function classes: the one that an experiment describes, or one that its family declares it for."""
    return {
        each: function_class
        for each in experiments().values()
        for function_class in topic.function_classes
        if each.function_class == function_class or each.name in _declared(each.family, function_class)
    }


def candidates_of(experiment: Experiment, function_class: str, question: Question) -> list[Candidate]:
    declared = _declared(experiment.family, function_class).get(experiment.name)
    with _running(families()[experiment.family].candidates):
        variants = list(declared(question)) if declared else [Variant(question.sizes)]
    return [Candidate(experiment, variant, function_class) for variant in variants]
