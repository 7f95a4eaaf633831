"""An answer for programs, and the parts of it that the terminal shows too."""

from collections import defaultdict

import msgspec

from ...store.commands import command_of
from .ranking import Answer, Excluded, Ranked


def exclusions(answer: Answer) -> list[Excluded]:
    """One for a whole experiment where all its variants are out for one reason, and else one for each variant."""
    ranked = {each.record.experiment for each in answer.ranking}
    by_experiment = defaultdict(list)
    for each in answer.excluded:
        by_experiment[each.experiment].append(each)
    found = []
    for name, own in by_experiment.items():
        is_whole = name not in ranked and len({each.reason for each in own}) == 1
        found += [Excluded(name, own[0].reason)] if is_whole else own
    return found


def _ranked(each: Ranked, answer: Answer) -> dict[str, object]:
    record, cost = each.record, each.cost
    return {
        "experiment": record.experiment,
        "params": record.params,
        "security": record.security,
        "metrics": record.metrics,
        "variant": each.candidate.variant.name,
        "id": record.id,
        "cost": {
            "value": cost.value,
            "unit": answer.cost.unit,
            "interval": cost.spread,
            "metrics": answer.cost.metrics(record, each.candidate.variant, answer.by_totals),
            "disturbed": cost.is_disturbed,
            "lower_bound": each.is_lower_bound,
        },
        "too_close": each.is_close,
        "command": command_of(record),
    }


def to_json(answer: Answer, sentence: str) -> str:
    """`excluded` has each experiment that is not in the ranking once, and `excluded_variants` those of the others."""
    ranked = {each.record.experiment for each in answer.ranking}
    reasons, variants = defaultdict(list), []
    for each in exclusions(answer):
        if each.experiment in ranked:
            variants.append({"experiment": each.experiment, "variant": each.variant, "reason": each.reason})
        else:
            reasons[each.experiment].append(f"{each.variant}: {each.reason}" if each.variant else each.reason)
    document = {
        "ranking": [_ranked(each, answer) for each in answer.ranking],
        "excluded": [{"experiment": name, "reason": ". ".join(own)} for name, own in reasons.items()],
        "excluded_variants": variants,
        "question": " ".join(answer.question.words()),
        "by": str(answer.cost),
        "answer": sentence,
    }
    return msgspec.json.format(msgspec.json.encode(document).decode(), indent=1)
