rule collect:
    input:
        lambda _: checkpoints.plan.get() and jobs.measured(),
    output:
        touch("work/collected"),
    localrule: True
    shell:
        "{STEP} collect"


rule report:
    default_target: True
    input:
        "work/collected",
    output:
        touch("work/reported"),
    localrule: True
    shell:
        "{STEP} report"
