"""Asks a driver for its experiments. A family from outside is asked again whenever its files have changed."""

import json
import resource
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from .. import files
from ..families import (
    DESCRIPTION,
    add_families,
    cached_description,
    datasets,
    description_file,
    experiments,
    family_folders,
    family_named,
    named_folders,
)
from ..model import protocol
from ..model.errors import BadInput, error_context, quoted
from ..processes import ending_of, tied_to_this_process
from . import build

_SECONDS = 120
_MAX_BYTES = 2**26


def _answer_of(driver: Path) -> object:
    tie = tied_to_this_process()

    def in_child() -> None:
        tie()
        resource.setrlimit(resource.RLIMIT_FSIZE, (_MAX_BYTES, _MAX_BYTES))

    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        try:
            status = subprocess.call(
                [driver, "describe"],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                timeout=_SECONDS,
                preexec_fn=in_child,
            )
        except subprocess.TimeoutExpired:
            raise BadInput(f"it gave no answer within {_SECONDS} s") from None
        output.seek(0)
        errors.seek(0)
        printed, said = output.read(), errors.read().decode(errors="replace").strip()
    if status != 0:
        raise BadInput(": ".join([f"it {ending_of(status)}", *(line[:500] for line in said.splitlines()[-1:])]))
    try:
        return json.loads(printed)
    except (ValueError, RecursionError):
        raise BadInput(
            f"it printed {quoted(printed[:100].decode(errors='replace'))}, and not one JSON object"
        ) from None


def description_of(family: str) -> str:
    """What the family's experiments.json should hold. It is kept beside the driver, which never changes."""
    driver = build.ensure_driver(family)
    kept = driver.with_name(DESCRIPTION)
    if not kept.exists():
        with error_context(f"{family_folders()[family]}: describe"):
            described = protocol.experiments_in(_answer_of(driver))
            parameters = (each for experiment in described.values() for each in experiment["parameters"].values())
            if family_named(family).kind != "cmake" and any(each.get("variants") for each in parameters):
                raise BadInput("`variants` are builds by CMake, and this family has none")
            files.write_text(kept, json.dumps(described, indent=1) + "\n")
    return kept.read_text()


def renew_description(family: str) -> None:
    """Makes the experiments of a family from outside known as they are now."""
    folder = family_folders()[family]
    cached = cached_description(folder)
    text = description_of(family) if description_file(family) == cached else (folder / DESCRIPTION).read_text()
    if not cached.exists() or cached.read_text() != text:
        files.write_text(cached, text)
        experiments.cache_clear()


def use_families(folders: Iterable[Path] = ()) -> None:
    """Makes their experiments known, with those of the families that were named before."""
    add_families(folders)
    if named_folders():
        datasets()  # a mistake in any family.yaml shows before a build
    for family, folder in family_folders().items():
        if folder in named_folders():
            renew_description(family)
