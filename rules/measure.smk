MEASURE = "{STEP} measure --batch {wildcards.batch} --attempt {resources.attempt} --megabytes {resources.megabytes}"


wildcard_constraints:
    batch=r"\d+",


rule measure:
    output:
        touch("work/done/{batch}"),
    retries: jobs.retries(is_inside_job=workflow.remote_exec)
    threads: jobs.cores
    resources:
        **jobs.resources(),
    shell:
        MEASURE


rule measure_mpi:
    output:
        touch("work/done-mpi/{batch}"),
    retries: jobs.retries(is_inside_job=workflow.remote_exec)
    threads: jobs.cores
    resources:
        **jobs.resources(),
        mpi="srun",
        tasks=jobs.ranks,
    shell:
        MEASURE
