"""`cryptosweep list`."""

import json
from typing import Annotated

import msgspec
from typer import Argument, Option

from ..families import experiment_named, experiments
from ..inputs import published, targets
from ..model.experiment import Experiment
from ..report.experiments import metric_rows, parameter_rows
from ..toolchain.descriptions import use_families
from .options import FamilyOption


def _print_columns(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _print_experiment(experiment: Experiment) -> None:
    print("\n".join(filter(None, (f"{experiment.name}: {experiment.summary}", experiment.security_note))))
    print("\nParameters")
    for name, default, allowed, meaning in parameter_rows(
        experiment, filter(experiment.can_vary, experiment.parameters)
    ):
        print(f"  {name}{'=' + default if default else ''}  ({allowed})\n      {meaning}")
    print("\nMetrics")
    _print_columns(metric_rows(experiment))


def _print_everything() -> None:
    print("Experiments (`list NAME` gives the parameters)")
    _print_columns([[each.name, each.family, each.summary] for each in experiments().values()])
    print("\nSweeps\n  " + ", ".join(targets.sweep_names()))
    print("\nItems of the papers")
    items = [item for paper in published.paper_names() for item in published.paper(paper).items.values()]
    _print_columns([[item.name, item.shows] for item in items])


def command(
    experiment: Annotated[str | None, Argument(metavar="EXPERIMENT", show_default=False)] = None,
    as_json: Annotated[bool, Option("--json", help="Print the descriptions as JSON.")] = False,
    family: FamilyOption = None,
) -> int:
    """Show the experiments, sweeps and items, or one experiment's parameters."""
    use_families(family or [])
    if as_json:
        described = experiments() if experiment is None else experiment_named(experiment)
        print(json.dumps(msgspec.to_builtins(described), indent=2))
    elif experiment is None:
        _print_everything()
    else:
        _print_experiment(experiment_named(experiment))
    return 0
