"""build, fetch and compile -> plan -> measure -> collect -> report

./cryptosweep run starts this. So does: snakemake --config sweep=fife out=DIR
"""

import sys

sys.path.insert(0, str(workflow.current_basedir))

from scripts.sweep.jobs import STEP, Jobs
from scripts.sweep.workflow import open_from_config

if not config.get("opened"):

    workdir: open_from_config(config, is_job=workflow.remote_exec)


jobs = Jobs()


rule all:
    input:
        "work/reported",
    localrule: True


include: "rules/prepare.smk"
include: "rules/measure.smk"
include: "rules/report.smk"
