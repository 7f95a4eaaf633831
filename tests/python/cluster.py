"""The throw-away Slurm cluster, for tests."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from support import ROOT

from cryptosweep.execution.mpi import launcher
from cryptosweep.execution.profile import Profile
from cryptosweep.families import experiment_named
from cryptosweep.inputs.points import make_point
from cryptosweep.model.budget import Budget

SCRIPT = ROOT / "scripts" / "cluster" / "slurm-local.sh"


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.prefix = [SCRIPT, "exec", folder]

    @classmethod
    @contextlib.contextmanager
    def started(cls, as_a_site=False):
        if os.geteuid() != 0:
            pytest.skip("the test cluster needs root")
        for program in ["slurmctld", "munged", "ip"] + ["slurmdbd", "mariadbd"] * as_a_site:
            if not shutil.which(program):
                pytest.skip(f"the test cluster needs {program}")
        with tempfile.TemporaryDirectory(prefix="slurm", dir="/tmp") as folder:  # its sockets need a short path
            try:
                subprocess.run([SCRIPT, "start", folder], env=os.environ | {"SITE": str(int(as_a_site))}, check=True)
                yield cls(folder)
            finally:
                subprocess.run([SCRIPT, "stop", folder], check=True)

    def ask(self, *command):
        return subprocess.run([*self.prefix, *command], capture_output=True, text=True, check=True).stdout

    def job(self, number):
        words = self.ask("scontrol", "--oneliner", "show", "job", number).split()
        return dict(word.split("=", 1) for word in words if "=" in word)

    def queue(self):
        return self.ask("squeue", "--noheader", "--format=%i").split()

    def last_job(self):
        return max(map(int, self.ask("squeue", "--noheader", "--states=all", "--format=%i").split()), default=0)

    def jobs_after(self, number):
        """Those of cryptosweep."""
        jobs = self.ask("squeue", "--noheader", "--states=all", "--sort=i", "--format=%i %j").splitlines()
        return [self.job(each) for each, name in map(str.split, jobs) if int(each) > number and "cryptosweep" in name]

    @contextlib.contextmanager
    def without_controller(self):
        subprocess.run([SCRIPT, "pause", self.folder], check=True)
        try:
            yield
        finally:
            subprocess.run([SCRIPT, "resume", self.folder], check=True)

    @contextlib.contextmanager
    def drained(self, nodes):
        self.ask("scontrol", "update", f"nodename={nodes}", "state=drain", "reason=test")
        try:
            yield
        finally:
            self.ask("scontrol", "update", f"nodename={nodes}", "state=resume")


def slurm_profile(config=None, **resources):
    """As a site would write it: it knows nothing of cryptosweep, unless `config` is given."""
    profile = {"executor": "slurm", "jobs": 10, "latency-wait": 10}
    profile["slurm-init-seconds-before-status-checks"] = 1
    profile["default-resources"] = {"slurm_partition": "main", "mem_mb": 1000, "runtime": 30} | resources
    Path("site").mkdir(exist_ok=True)
    Path("site/config.yaml").write_text(json.dumps(profile | ({"config": config} if config else {})))
    return "--profile", "site"


def srun_of_two_ranks():
    """The command that starts a point's ranks, and its environment."""
    return launcher(make_point(experiment_named("faulty"), {"ranks": 2}, Budget()), Profile("slurm"), cores_per_rank=1)
