"""`cryptosweep pack`: many small files become a few large ones."""

from pathlib import Path
from typing import Annotated

import typer

from ..store.reading import tell_of_machines
from ..store.store import DEFAULT_STORE, Store


def command(directory: Annotated[Path, typer.Argument(metavar="DIR")] = DEFAULT_STORE) -> int:
    """Pack a store's records into one file an experiment."""
    store = Store.existing(directory)
    store.lock()
    contents = store.read_and_repair()
    store.pack(contents)
    print(f"Packed {len(contents.current):,} records in {store.points}")
    tell_of_machines(contents)
    return 0
