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

SCRIPT = ROOT / "scripts" / "cluster" / "slurm-local.sh"


class Cluster:
    def __init__(self, folder):
        self.prefix = [SCRIPT, "exec", folder]

    @classmethod
    @contextlib.contextmanager
    def started(cls, accounting=False):
        if os.geteuid() != 0:
            pytest.skip("the test cluster needs root")
        for program in ["slurmctld", "munged", "ip"] + ["slurmdbd", "mariadbd"] * accounting:
            if not shutil.which(program):
                pytest.skip(f"the test cluster needs {program}")
        with tempfile.TemporaryDirectory(prefix="slurm", dir="/tmp") as folder:  # its sockets need a short path
            try:
                subprocess.run([SCRIPT, "start", folder], env=os.environ | {"ACCT": str(int(accounting))}, check=True)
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


def slurm_profile(config=None, **resources):
    """As a site would write it: it knows nothing of cryptosweep, unless `config` is given."""
    profile = {"executor": "slurm", "jobs": 10, "latency-wait": 10, "slurm-no-requeue": True}
    profile |= {"slurm-init-seconds-before-status-checks": 1, "seconds-between-status-checks": 1}
    profile["default-resources"] = {"slurm_partition": "main", "mem_mb": 1000, "runtime": 30} | resources
    Path("site").mkdir(exist_ok=True)
    Path("site/config.yaml").write_text(json.dumps(profile | ({"config": config} if config else {})))
    return "--profile", "site"
