# A job adds each record to the store as soon as it has it. The store's files are no rule's outputs, because Snakemake
# deletes the outputs of a job that fails.


rule measure:
    input:
        drivers=drivers_of_batch,
        batch=RUNS / "{run}" / "plan" / "{batch}.json",
    output:
        temp(RUNS / "{run}" / "batches" / "{batch}.jsonl"),
    log:
        LOGS / "measure" / "{run}" / "{batch}.log",
    params:
        step=STEP,
        store=lambda wildcards: store.directory,
    threads: batch_resources.threads
    resources:
        attempt=lambda wildcards, attempt: attempt,
        runtime=batch_resources.minutes,
        mem_mb=batch_resources.megabytes,
        gpu=batch_resources.gpus,
    retries: allocation.ATTEMPTS - 1 if profile.is_remote else 0
    conda:
        "../envs/main.yaml"
    shell:
        "{params.step} measure -- {params.store:q} {input.batch:q} {output:q}"
        " {resources.attempt} {resources.mem_mb} &> {log:q}"


rule collect:
    input:
        measured_batches,
    output:
        store.directory / "measurements.csv",
        stamps.collected_stamp(store),
    log:
        LOGS / "collect.log",
    params:
        step=STEP,
        store=lambda wildcards: store.directory,
    conda:
        "../envs/main.yaml"
    localrule: True
    shell:
        "{params.step} collect -- {params.store:q} &> {log:q}"
