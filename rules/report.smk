# A report never replaces a file that a user edited, so its outputs are flagged with update(), and Snakemake leaves them
# for the step to check.


rule table:
    input:
        rules.collect.output,
        partial(sources_of_section, rule="table"),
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
        partial(sources_of_section, rule="figure"),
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


# A paper has up to a hundred files, so one job makes them all. A file that is asked for by itself comes from the two
# rules above.
for chapter, files in state.paper_files.items():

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


# The tables and figures that are no paper's: of the user's sweeps, the peers, "Which scheme" and the experiments.
rule report_points:
    input:
        rules.collect.output,
        chapters.sources_beside_papers(),
        lambda wildcards: sweep_list_for("report_points"),
    output:
        stamps.listing(store, chapters.POINTS),
    log:
        LOGS / "report" / "points.log",
    params:
        step=STEP,
        store=lambda wildcards: store.directory,
    threads: 1 if state.paper_files else 4
    conda:
        "../envs/main.yaml"
    localrule: True
    shell:
        "{params.step} chapter -- {params.store:q} {output:q} {threads} &> {log:q}"


rule page:
    input:
        rules.collect.output,
        chapters.page_sources(state.paper_files),
        parts_of_page,
    output:
        update(REPORT / "index.html"),
        listing=stamps.page_listing(store),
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
        "{params.step} page -- {params.store:q} {output.listing:q} {params.shown:q} &> {log:q}"
