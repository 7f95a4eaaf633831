"""The environment of a family's pinned packages. Families with the same pins share one."""

import json
from pathlib import Path

from ..declaration import CONDA_FORGE, DECLARATION, Family
from . import environments
from .environments import SetupError


def pins_of(family: Family) -> list[object]:
    """As an environment's definition lists them. A family may pin another Python than ours."""
    from ..schemas import read_yaml

    from_conda = [pin.removeprefix(CONDA_FORGE) for pin in family.packages if pin.startswith(CONDA_FORGE)]
    from_pypi = sorted(pin for pin in family.packages if not pin.startswith(CONDA_FORGE))
    if family.python or from_pypi:
        from_conda = read_yaml(environments.definition("python"), dict[str, list[str]])["dependencies"] + from_conda
    by_name = {pin.partition("=")[0]: pin for pin in from_conda}
    return [*sorted(by_name.values()), *([{"pip": from_pypi}] if from_pypi else [])]


def ensure(family: Family) -> Path | None:
    """Its prefix, unless the family needs none."""
    if not (pins := pins_of(family)):
        return None
    definition = json.dumps({"channels": ["conda-forge", "nodefaults"], "dependencies": pins})
    try:
        return environments.ensure("packages", definition.encode())
    except SetupError as error:
        raise SetupError(f"cannot install the packages of {family.folder / DECLARATION}: {error}") from None
