"""The file system that a path is on."""

import os
import re
from pathlib import Path
from typing import NamedTuple


class Mount(NamedTuple):
    kind: str
    options: set[str]

    @property
    def is_memory(self) -> bool:
        return self.kind in ("tmpfs", "ramfs", "devtmpfs")

    @property
    def is_networked(self) -> bool:
        return self.kind in ("nfs", "nfs4", "lustre", "gpfs", "beegfs", "ceph", "panfs", "wekafs", "cifs")


def mount_of(path: str | Path) -> Mount:
    """The path need not exist yet."""
    real, found = Path(os.path.realpath(path)), Mount("unknown", set())
    # The kernel writes a space as \040. A later mount covers the earlier ones at or below its place.
    for line in os.fsdecode(Path("/proc/self/mounts").read_bytes()).splitlines():
        _, place, kind, options, *_ = line.split(" ")
        if real.is_relative_to(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), place)):
            found = Mount(kind, set(options.split(",")))
    return found
