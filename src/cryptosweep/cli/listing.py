"""`cryptosweep list` and `describe`: the experiments' descriptions, for people and for programs."""

import dataclasses
import json
import subprocess
from pathlib import Path

from ..environments import ROOT
from . import build, files, published, targets
from .families import DESCRIPTION, SETTINGS, Experiment, Json, experiment_named, experiments, family_folders
from .points import format_value

REFERENCE = ROOT / "docs" / "experiments.md"


def _allowed(parameter: Json) -> str:
    if "range" in parameter:
        least, most = parameter["range"]
        is_power = isinstance(most, int) and most > 2**16 and (most & (most - 1) == 0 or most == 2**63 - 1)
        end = f"2^{(most - 1).bit_length()}{'-1' * (most % 2)}" if is_power else str(most)
        return ", ".join([f"{least} to {end}", *parameter.get("choices", [])])
    return ", ".join(parameter.get("choices", [])) or {"boolean": "true, false"}.get(
        parameter["type"], str(parameter["type"])
    )


def _parameter_rows(experiment: Experiment, names: list[str]) -> list[list[str]]:
    chosen = {name: experiment.parameters[name] for name in names}
    return [[name, format_value(each["default"]), _allowed(each), each["help"]] for name, each in chosen.items()]


def _metric_rows(experiment: Experiment) -> list[list[str]]:
    return [[name, metric["unit"], metric["help"]] for name, metric in experiment.metrics.items()]


def _print_columns(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _as_json(experiment: Experiment) -> Json:
    return dataclasses.asdict(experiment)


def show_list(name: str | None, as_json: bool) -> int:
    if name is not None:
        experiment = experiment_named(name)
        if as_json:
            print(json.dumps(_as_json(experiment), indent=2))
            return 0
        print("\n".join(filter(None, (f"{experiment.name}: {experiment.summary}", experiment.security_note))))
        print("\nParameters")
        names = list(filter(experiment.can_vary, experiment.parameters))
        for parameter, default, allowed, meaning in _parameter_rows(experiment, names):
            print(f"  {parameter}{'=' + default if default else ''}  ({allowed})\n      {meaning}")
        print("\nMetrics")
        _print_columns(_metric_rows(experiment))
    elif as_json:
        print(json.dumps({key: _as_json(each) for key, each in experiments().items()}, indent=2))
    else:
        print("Experiments (`list NAME` gives the parameters)")
        _print_columns([[each.name, each.family, each.summary] for each in experiments().values()])
        print("\nSweeps\n  " + ", ".join(targets.sweep_names()))
        print("\nItems of the papers")
        items = [item for paper in published.paper_names() for item in published.paper(paper).items.values()]
        _print_columns([[item.name, item.shows] for item in items])
    return 0


def _markdown_table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *([f"`{row[0]}`", *row[1:]] for row in rows)]
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)


def reference_page() -> str:
    own = [each for each in experiments().values() if family_folders()[each.family].parent == ROOT / "drivers"]
    parts = [
        "# Experiments\n",
        "`./cryptosweep describe` writes this page from the drivers' own descriptions. Every experiment\n"
        "also takes `repeats` (5), `seed` (1) and `oversubscribe` (false); see [sweeps](sweeps.md).\n",
    ]
    for experiment in own:
        names = [name for name in experiment.parameters if name not in SETTINGS]
        names += filter(experiment.can_vary, ("threads", "ranks", "backend"))
        parts += [f"## {experiment.name}\n", f"{experiment.summary}. {experiment.security_note}".strip() + "\n"]
        parts.append(_markdown_table(["parameter", "default", "values", "meaning"], _parameter_rows(experiment, names)))
        parts.append(_markdown_table(["metric", "unit", "meaning"], _metric_rows(experiment)))
    return "\n".join(parts)


def description_of(family: str) -> str:
    """What the family's experiments.json should hold."""
    described = subprocess.run([build.ensure_driver(family), "describe"], capture_output=True, check=True)
    return json.dumps(json.loads(described.stdout), indent=1) + "\n"


def write_descriptions() -> int:
    def update(path: Path, text: str) -> None:
        if not path.exists() or path.read_text() != text:
            files.write_text(path, text)
            print(f"Wrote {path}")

    for family, folder in family_folders().items():
        update(folder / DESCRIPTION, description_of(family))
    if REFERENCE.parent.exists():
        update(REFERENCE, reference_page())
    return 0
