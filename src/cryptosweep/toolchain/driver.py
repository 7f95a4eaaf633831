"""How a family's driver is started: as it is or in a container, alone or as MPI ranks."""

import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from ..environments import SetupError
from . import build, sources
from .errors import BadInput
from .families import Json
from .points import Point
from .profile import Profile

# Open MPI would otherwise count, bind and probe for networks by itself. Other MPIs ignore these.
_MPI_ON_ONE_MACHINE = {
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,sm,vader",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}
# A site's MPICH has its ranks listen on each interface by its own address, which the loopback library lets pass.
_MPI_ON_ONE_MACHINE |= dict.fromkeys(("HYDRA_IFACE", "FI_TCP_IFACE", "FI_SOCKETS_IFACE", "UCX_NET_DEVICES"), "lo")


@dataclass(frozen=True)
class Driver:
    path: str
    build: str
    container: list[str] = field(default_factory=list)  #: apptainer, and the image
    image_hash: str | None = None
    cuda: str = ""  #: the toolkit of its GPU kernels, if it has them

    @classmethod
    def on_host(cls, family: str, mpi: str, cuda: str = "") -> "Driver":
        """Where it is, or will be once built."""
        return cls(str(build.driver_path(family, mpi, cuda)), sources.build_id(family), cuda=cuda)

    def command(self, visible: set[str], gpu: bool = False) -> list[str]:
        """`visible` are the host's folders that it must see."""
        if not self.container:
            return [self.path]
        apptainer, image = self.container
        options = ["--nv"] if gpu else []
        for folder in sorted(visible):
            quoted = folder.replace('"', '""')
            options += ["--mount", f'type=bind,"source={quoted}","destination={quoted}"']
        return [apptainer, "--quiet", "exec", *options, image, self.path]

    def require_cpu_among(self, models: list[str]) -> None:
        """Times from two CPU models must not meet in one store by accident."""
        here = subprocess.run([*self.command(set()), "cpu"], capture_output=True, text=True).stdout.strip()
        if here not in models:
            raise BadInput(
                f"the store was measured on {' and '.join(models)}, and this is {here}; "
                "pass --mix-cpus if CPU models may mix, or choose another --out"
            )

    def estimate(self, points: list[Point]) -> list[Json]:
        """Seconds, memory and disk for each. The driver vets them too, so this may raise BadInput."""
        lines = (json.dumps({"experiment": each.experiment.name, "params": each.for_driver}) for each in points)
        command = [*self.command(input_folders(points)), "plan"]
        done = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
        answers = [json.loads(line) for line in done.stdout.splitlines()]
        if done.returncode != 0 or len(answers) != len(points):
            reason = answers[-1].get("reason", "") if answers else ""
            raise SetupError(f"{self.path} could not plan the points: {reason} {done.stderr.strip()}")
        for point, answer in zip(points, answers, strict=True):
            if "error" in answer:
                raise BadInput(f"{point.origin}: {point}: {answer['error']}" if point.origin else answer["error"])
        return answers


def input_folders(points: list[Point]) -> set[str]:
    paths = {
        str(point.for_driver[name]) for point in points for name in (*point.inputs, *point.experiment.dataset_files)
    }
    return {str(each.parent) for path in paths for each in (Path(path), Path(path).resolve())}


def launcher(point: Point, profile: Profile, cores_per_rank: int) -> tuple[list[str], dict[str, str]]:
    """What goes before the driver's command, and the environment of both."""
    # Waiting threads spin unless they share cores. The driver pins them itself.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("OMP_", "GOMP_"))}
    environment["OMP_WAIT_POLICY"] = "passive" if point.given.get("oversubscribe") else "active"
    ranks = point.count("ranks")
    if ranks == 1:
        return [], environment
    # Ranks in separate user namespaces, as in containers, cannot read each other's memory.
    environment = {"OMPI_MCA_smsc": "^cma"} | environment
    if point.given.get("oversubscribe"):  # a rank that spins would hold the core that the awaited rank needs
        environment["OMPI_MCA_mpi_yield_when_idle"] = "1"
    if profile.uses_slurm:
        srun = ["srun", f"--mpi={profile.srun_mpi}", "--kill-on-bad-exit=1"]
        return [*srun, f"--ntasks={ranks}", f"--cpus-per-task={cores_per_rank}"], environment
    preloaded = [str(build.ensure_loopback_library()), environment.get("LD_PRELOAD", "")]
    environment["LD_PRELOAD"] = " ".join(filter(None, preloaded))
    return [build.mpi_program(profile.mpi, "mpiexec"), "-n", str(ranks)], _MPI_ON_ONE_MACHINE | environment
