rule build:
    output:
        touch("work/built/{family}"),
    wildcard_constraints:
        family=r"[\w-]+",
    localrule: True
    shell:
        "{STEP} build --family {wildcards.family:q}"


checkpoint plan:
    input:
        jobs.drivers,
    output:
        "work/plan.json",
    localrule: True
    shell:
        "{STEP} plan"
