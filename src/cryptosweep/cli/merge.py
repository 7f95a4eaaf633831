"""`cryptosweep merge`: joins stores."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..model.quantities import plural
from ..report.scope import tell_of_renamed_views
from ..store.family_list import remember_families
from ..store.merge import merge
from ..store.reading import read_stores, tell_of_machines
from ..store.store import Store
from ..store.sweep_list import read_sweep_list, write_sweep_list


def command(
    sources: Annotated[list[Path], typer.Argument(metavar="SOURCE...", help="A store, which is only read.")],
    into: Annotated[Path, typer.Option(metavar="DIR", help="A store, made if it is missing.")],
) -> int:
    """Add the records of some stores to another; none is lost."""
    incoming = read_stores([Store.existing(source) for source in sources])
    count, merged = merge(incoming, Store(into))
    remember_families(into, sources)
    sweep_list = read_sweep_list([into, *sources])
    write_sweep_list(into, sweep_list)
    tell_of_renamed_views(sweep_list)
    earlier = sum(entry.in_history for entry in merged.everything())
    print(
        f"Added {plural(count, 'record')} to {into}, which has {plural(len(merged.current), 'point')}"
        f" and {plural(earlier, 'record')} in its history"
    )
    tell_of_machines(merged)
    for place, damage in incoming.damaged.items():
        print(f"{place} is damaged ({damage}), and was not merged", file=sys.stderr)
    return 1 if incoming.damaged else 0
