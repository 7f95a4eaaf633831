"""The physical cores that this process may use, as sysfs describes them.

drivers/harness/topology.cpp reads the same for the ranks that srun places, and must tell speeds apart alike.
"""

import itertools
import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

#: A favoured core's turbo is up to an eighth above its neighbours', and a dense or little core is a quarter below.
_SAME_KIND_RATIO = 0.85


class Core(NamedTuple):
    cpu: int  #: the first of its hardware threads that is allowed
    name: str  #: which its hardware threads share
    socket: int
    numa_node: int
    tier: int  #: 0 for the machine's fastest kind of core, 1 for the next, and so on


def _text(path: str) -> str:
    """Empty for a file that this kernel or this CPU does not have."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read().decode().strip()
    except OSError:
        return ""


def _numbers(path: str) -> list[int]:
    """Of a list such as 0-3,8."""
    ranges = [part.split("-") for part in _text(path).split(",") if part]
    return [number for ends in ranges for number in range(int(ends[0]), int(ends[-1]) + 1)]


def _speeds(devices: Path, cpus: list[int]) -> dict[int, int]:
    """Arm states capacities. AMD's dense cores show only in their top frequency."""
    for name in ("cpu_capacity", "cpufreq/cpuinfo_max_freq"):
        texts = {cpu: _text(f"{devices}/system/cpu/cpu{cpu}/{name}") for cpu in cpus}
        if all(map(str.isdigit, texts.values())) and len(set(texts.values())) > 1:
            return {cpu: int(text) for cpu, text in texts.items()}
    return dict.fromkeys(cpus, 1)


def _tiers(devices: Path, cpus: list[int]) -> dict[int, int]:
    speeds = _speeds(devices, cpus)
    performance = set(_numbers(f"{devices}/cpu_core/cpus"))  # Intel's P cores, whose clock may be near the E cores'
    ordered = sorted(cpus, key=lambda cpu: (cpu in performance, speeds[cpu]), reverse=True)
    tiers = {ordered[0]: 0}
    for faster, cpu in itertools.pairwise(ordered):
        is_alike = (cpu in performance) == (faster in performance) and speeds[cpu] >= _SAME_KIND_RATIO * speeds[faster]
        tiers[cpu] = tiers[faster] + (0 if is_alike else 1)
    return tiers


def read_cores(allowed: Collection[int] | None = None, devices: Path = Path("/sys/devices")) -> list[Core]:
    allowed = allowed or os.sched_getaffinity(0)
    tiers = _tiers(devices, sorted({*allowed, *_numbers(f"{devices}/system/cpu/online")}))
    nodes = _numbers(f"{devices}/system/node/online")
    node_of = {cpu: node for node in nodes for cpu in _numbers(f"{devices}/system/node/node{node}/cpulist")}
    cores: dict[str, Core] = {}
    for cpu in sorted(allowed):
        folder = f"{devices}/system/cpu/cpu{cpu}/topology"
        name = _text(f"{folder}/thread_siblings_list") or str(cpu)
        if name not in cores:
            socket = int(_text(f"{folder}/physical_package_id") or 0)
            cores[name] = Core(cpu, name, socket, node_of.get(cpu, 0), tiers[cpu])
    return list(cores.values())
