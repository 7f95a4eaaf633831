rule collect:
    input:
        lambda _: checkpoints.plan.get() and jobs.measured(),
    output:
        touch("work/collected"),
    localrule: True
    shell:
        "{STEP} collect"


rule report:
    input:
        "work/collected",
    output:
        touch("work/reported"),
    localrule: True
    shell:
        "{STEP} report"
