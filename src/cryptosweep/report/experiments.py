"""The experiments' descriptions for people: the rows that `list` prints, and docs/experiments.md."""

from collections.abc import Iterable

from ..families import experiments, family_folders
from ..locations import ROOT
from ..model.experiment import SETTINGS, Experiment, Parameter, format_value

REFERENCE = ROOT / "docs" / "experiments.md"


def _allowed_values(parameter: Parameter) -> str:
    if parameter.range:
        low, high = parameter.range
        end = str(high)
        if isinstance(high, int) and high > 2**16 and (high & (high - 1) == 0 or high == 2**63 - 1):
            end = f"2^{(high - 1).bit_length()}{'-1' * (high % 2)}"
        return ", ".join([f"{low} to {end}", *parameter.choices])
    return ", ".join(["true", "false"] * (parameter.type == "boolean") + [*parameter.choices]) or parameter.type


def parameter_rows(experiment: Experiment, names: Iterable[str]) -> list[list[str]]:
    chosen = {name: experiment.parameters[name] for name in names}
    return [[name, format_value(each.default), _allowed_values(each), each.help] for name, each in chosen.items()]


def metric_rows(experiment: Experiment) -> list[list[str]]:
    return [[name, metric.unit, metric.help] for name, metric in experiment.metrics.items()]


def _markdown_table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *([f"`{row[0]}`", *row[1:]] for row in rows)]
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)


def reference_page() -> str:
    own = [each for each in experiments().values() if family_folders()[each.family].parent == ROOT / "drivers"]
    parts = [
        "# Experiments\n",
        "`./cryptosweep describe` writes this page from the drivers' own descriptions. Every experiment\n"
        "also takes `repeats` (5), `precision`, `seed` (1) and `oversubscribe` (false); see [sweeps](sweeps.md).\n",
    ]
    for experiment in own:
        names = [name for name in experiment.parameters if name not in SETTINGS]
        names += filter(experiment.can_vary, ("threads", "ranks", "backend"))
        parts += [f"## {experiment.name}\n", f"{experiment.summary}. {experiment.security_note}".strip() + "\n"]
        parts.append(_markdown_table(["parameter", "default", "values", "meaning"], parameter_rows(experiment, names)))
        parts.append(_markdown_table(["metric", "unit", "meaning"], metric_rows(experiment)))
    return "\n".join(parts)
