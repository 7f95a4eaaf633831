rule build:
    output:
        touch("work/built/{family}"),
    wildcard_constraints:
        family=r"[\w-]+",
    localrule: True
    shell:
        "{STEP} build --family {wildcards.family:q}"


rule fetch:
    output:
        touch("work/fetched/{dataset}"),
    wildcard_constraints:
        dataset=r"[\w-]+",
    localrule: True
    shell:
        "{STEP} fetch --dataset {wildcards.dataset:q}"


checkpoint plan:
    input:
        jobs.drivers,
        jobs.datasets,
    output:
        "work/plan.json",
    localrule: True
    shell:
        "{STEP} plan"
