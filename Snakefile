"""build, fetch and compile -> plan -> measure -> collect -> tables, figures and pages

snakemake --config sweep=fife out=DIR                          a sweep, and its whole report
snakemake results/local/report/tables/fife-table-5.11.tex      one table, and just its points

./cryptosweep run calls this. docs/workflow.md describes the rules and the config keys.
"""

include: "rules/common.smk"


rule all:
    input:
        REPORT / "index.html",
        # With a job left to do, the hooks run, and exit with 1 for as long as a point has failed.
        [RUNS / state.run.id / "plan"] if state.has_failed else [],
    default_target: True
    localrule: True


include: "rules/prepare.smk"
include: "rules/measure.smk"
include: "rules/report.smk"


onstart:
    state.on_start()


onsuccess:
    state.on_success()


onerror:
    state.on_error()
