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


rule compile:
    output:
        touch("work/compiled/{program}"),
    wildcard_constraints:
        program=r"[0-9a-f]+",
    localrule: True
    shell:
        "{STEP} compile --program {wildcards.program}"


checkpoint plan:
    input:
        jobs.drivers,
        jobs.datasets,
        jobs.programs,
    output:
        "work/plan.json",
    localrule: True
    shell:
        "{STEP} plan"
