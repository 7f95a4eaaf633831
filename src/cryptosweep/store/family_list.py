"""The folders of the outside families that a store's runs have named, so that later commands need not be told."""

import json
from collections.abc import Iterable
from pathlib import Path

from .. import files
from ..declaration import name_of
from ..families import family_folders, named_folders, recall_families

_NAME = ".families.json"


def _listed(store: Path) -> list[str]:
    try:
        return files.read_struct(store / _NAME, list[str])
    except (OSError, ValueError):  # the records do not depend on it
        return []


def remember_families(store: Path, sources: Iterable[Path] = ()) -> None:
    """Those of this command, and of the stores that are merged into this one. The latest come first."""
    earlier = [folder for each in (store, *sources) for folder in _listed(each)]
    if folders := list(dict.fromkeys([*map(str, named_folders()), *earlier])):
        files.write_text(store / _NAME, json.dumps(folders) + "\n")


def recall_families_of(store: Path) -> None:
    recall_families(map(Path, _listed(store)))


def unknown_families_of(store: Path) -> dict[str, Path]:
    """By name, the folders that it lists and that could not be recalled."""
    return {name_of(each): each for each in map(Path, _listed(store)) if name_of(each) not in family_folders()}
