# No rule from here on calls a model. They go first, so that the published study waits for none.
rule score:
    input:
        TARGETS.scored,
    output:
        f"{WORK}/score.pickle",
    log:
        f"{ANALYSIS_LOGS}/score.{{fingerprint}}.log",
    priority: 4
    localrule: True
    threads: workflow.cores or 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
        fingerprint=TARGETS.fingerprint,
    shell:
        analysis_command("score")


# With `--config add=` or `from=`, or the preset `reference`: finished presets' scores become parts of the study.
rule store_scores:
    input:
        TARGETS.scores_taken,
    output:
        touch(f"{RECEIPTS}/{{run}}/store_scores"),
    log:
        f"{LOGS}/store_scores.{{run}}.log",
    priority: 4
    localrule: True
    resources:
        mem_mb=2000,
    params:
        job=JOB,
        fingerprint=lambda wildcards: TARGETS.publication.fingerprint,
    shell:
        "{params.job} store_scores {params.fingerprint} 2>&1 | tee {log:q}"


rule statistics:
    input:
        rules.score.output,
    output:
        f"{WORK}/statistics.pickle",
    log:
        f"{ANALYSIS_LOGS}/statistics.{{fingerprint}}.log",
    priority: 4
    localrule: True
    threads: workflow.cores or 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
        fingerprint=TARGETS.fingerprint,
    shell:
        analysis_command("statistics")


rule audit_papers:
    input:
        ancient(paper_paths()),
    output:
        f"{WORK}/audit_papers.pickle",
    log:
        f"{ANALYSIS_LOGS}/audit_papers.{{fingerprint}}.log",
    priority: 4
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
        fingerprint=TARGETS.fingerprint,
    shell:
        analysis_command("audit_papers")
