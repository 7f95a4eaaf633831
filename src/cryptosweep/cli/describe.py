"""`cryptosweep describe`."""

from pathlib import Path

from ..families import DESCRIPTION, check_renamed_times, experiments, families
from ..files import write_text
from ..report.experiments import REFERENCE, reference_page
from ..toolchain.driver import description_of


def _update(path: Path, text: str) -> None:
    if not path.exists() or path.read_text() != text:
        write_text(path, text)
        print(f"Wrote {path}")


def command() -> int:
    """Write each family's experiments.json again, after a change to its experiments."""
    for family in families().values():
        _update(family.folder / DESCRIPTION, description_of(family.name))
    experiments.cache_clear()  # the descriptions have just changed
    for family in families().values():
        check_renamed_times(family)
    if REFERENCE.parent.exists():
        _update(REFERENCE, reference_page())
    return 0
