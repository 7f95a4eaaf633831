# A report never replaces a file that a user edited, so its outputs are flagged with update(), and Snakemake leaves them
# for the step to check.


rule table:
    input:
        rules.collect.output,
        sources_of_section,
    output:
        update(REPORT / "tables" / "{name}.tex"),
        update(REPORT / "tables" / "{name}.csv"),
    log:
        LOGS / "table" / "{name}.log",
    params:
        step=STEP,
        store=lambda wildcards: store.directory,
    conda:
        "../envs/main.yaml"
    localrule: True
    shell:
        "{params.step} table -- {params.store:q} {wildcards.name} &> {log:q}"


rule figure:
    input:
        rules.collect.output,
        sources_of_section,
    output:
        update(REPORT / "figures" / "{name}.pdf"),
        update(REPORT / "figures" / "{name}.svg"),
        update(REPORT / "figures" / "{name}.png"),
    log:
        LOGS / "figure" / "{name}.log",
    params:
        step=STEP,
        store=lambda wildcards: store.directory,
    conda:
        "../envs/main.yaml"
    localrule: True
    shell:
        "{params.step} figure -- {params.store:q} {wildcards.name} &> {log:q}"


# The whole report has hundreds of files, so one job makes all those of a paper. A file that is asked for by itself
# comes from the two rules above.
for chapter, files in state.chapter_files.items():

    rule:
        name:
            f"report_{chapter}"
        input:
            rules.collect.output,
            chapters.sources_of(chapter),
        output:
            [update(REPORT / file) for file in files],
            listing=stamps.listing(store, chapter),
        log:
            LOGS / "report" / f"{chapter}.log",
        params:
            step=STEP,
            store=lambda wildcards: store.directory,
        conda:
            "../envs/main.yaml"
        localrule: True
        shell:
            "{params.step} chapter -- {params.store:q} {output.listing:q} {threads} &> {log:q}"

    workflow.ruleorder("table", "figure", f"report_{chapter}")


rule page:
    input:
        rules.collect.output,
        chapters.page_sources(),
        parts_of_page,
    output:
        update(REPORT / "index.html"),
        [] if state.run.items else update(REPORT / "records" / "index.html"),
        stamp=stamps.page_stamp(store),
    log:
        LOGS / "page.log",
    params:
        step=STEP,
        store=lambda wildcards: store.directory,
        shown=state.run.items,
    conda:
        "../envs/main.yaml"
    localrule: True
    shell:
        "{params.step} page -- {params.store:q} {output.stamp:q} {params.shown:q} &> {log:q}"
