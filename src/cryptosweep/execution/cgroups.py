"""The control groups that hold this process, as under a scheduler, a container or a login node's limits."""

import math
import re
from pathlib import Path

_PROC = Path("/proc/self")


def _text(path: Path) -> str:
    """Empty for a file that this version of cgroups, or this level, does not have."""
    return path.read_text() if path.exists() else ""


def folders(controller: str) -> list[Path]:
    """This process's group and its ancestors, whose limits hold too. Version 1's, where that has the controller."""
    rows = (line.split(":", 2) for line in _text(_PROC / "cgroup").splitlines())
    groups = {name: Path(path) for _, names, path in rows for name in names.split(",")}
    group = groups.get(controller) or groups.get("")
    found: list[Path] = []
    for line in _text(_PROC / "mountinfo").splitlines():
        _, _, _, root, mount, *_, kind, _, options = line.split(" ")
        matches = kind == "cgroup" and controller in options.split(",") if controller in groups else kind == "cgroup2"
        if group and matches and group.is_relative_to(root):
            own = group.relative_to(root)
            found = [mount / level for level in (own, *own.parents)]  # a later mount covers an earlier one
    return found


def memory_limit() -> float:
    """In bytes."""
    texts = [_text(folder / name) for folder in folders("memory") for name in ("memory.max", "memory.limit_in_bytes")]
    return min((int(text) for text in texts if text.strip().isdigit()), default=math.inf)


def cpu_limit() -> float:
    """The quota, in CPUs' worth of time."""
    limits = [math.inf]
    for folder in folders("cpu"):
        texts = (_text(folder / name) for name in ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"))
        if found := re.fullmatch(r"(\d+)\s+(\d+)\s*", "".join(texts)):  # without a quota it says max, or -1
            limits.append(int(found[1]) / int(found[2]))
    return min(limits)


def oom_kills() -> int:
    """How many processes of this group the kernel has killed for memory."""
    for folder in folders("memory"):
        events = _text(folder / "memory.events") or _text(folder / "memory.oom_control")
        if found := re.search(r"^oom_kill (\d+)", events, re.MULTILINE):
            return int(found[1])
    return 0
