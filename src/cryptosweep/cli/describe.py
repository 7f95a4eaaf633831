"""`cryptosweep describe`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..declaration import name_of
from ..execution.conformance import check_experiment
from ..families import (
    add_families,
    check_renamed_times,
    default_families,
    description_file,
    experiments,
    families,
    family_folders,
    is_outside,
)
from ..files import write_text
from ..inputs import comparisons, published, sources, targets
from ..model import protocol
from ..model.quantities import plural
from ..report.experiments import REFERENCE, reference_page
from ..toolchain.descriptions import description_of, use_families


def _update(path: Path, text: str) -> None:
    if not path.exists() or path.read_text() != text:
        write_text(path, text)
        print(f"Wrote {path}")


def _describe(names: list[str]) -> None:
    families()  # a mistake in any family.yaml shows before a build
    for name in names:
        if (path := description_file(name)).parent == family_folders()[name]:
            _update(path, description_of(name))
    experiments.cache_clear()  # the descriptions have just changed
    use_families()
    for name in names:
        check_renamed_times(families()[name])


def _check(folder: Path) -> int:
    """Returns how many of its experiments have a problem."""
    own = [each for each in experiments().values() if each.family == name_of(folder)]
    print(f"{folder} speaks protocol {protocol.VERSION}, and has {plural(len(own), 'experiment')}")
    problems = 0
    for experiment in own:
        is_fine, finding = check_experiment(experiment)
        print(f"  {experiment.name}: {finding}", flush=True)
        problems += not is_fine
    for path in sorted(folder.glob("sweeps/*.yaml")):
        print(f"  sweeps/{path.name}: {plural(len(targets.read_points([str(path)], [], {})), 'point')}")
    if compared := comparisons.of_family(name_of(folder)):
        print(f"  comparisons.yaml: {plural(len(compared), 'comparison')}")
    if works := sources.read_works(folder / sources.FILE_NAME):
        print(f"  {sources.FILE_NAME}: {plural(len(works), 'source')}")
    for paper in published.papers_in(folder / "published"):
        items = published.paper(paper).items.values()
        points = {point.id for item in items for point in published.points_of(item)}
        print(f"  published/{paper}.yaml: {plural(len(items), 'item')}, with {plural(len(points), 'point')}")
    return problems


def command(
    folders: Annotated[list[Path] | None, Argument(metavar="[FOLDER]...", show_default=False)] = None,
) -> int:
    """Check the family in FOLDER against the driver protocol, and say what is wrong.

    Without a folder, write our own families' experiments.json again, after a change to their experiments.
    """
    add_families(folders or [])
    resolved = [folder.expanduser().resolve() for folder in folders or []]
    _describe(list(map(name_of, resolved)) or default_families())
    if REFERENCE.parent.exists() and not any(is_outside(name_of(folder)) for folder in resolved):
        _update(REFERENCE, reference_page())
    return int(sum(map(_check, resolved)) > 0)
