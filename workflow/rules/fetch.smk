# Saves the pins, checks what could stop a study's jobs, and leaves its data and models on disk.
rule fetch_inputs:
    output:
        touch(f"{RECEIPTS}/{{run}}/fetch/{{preset}}/{{study}}"),
    log:
        f"{LOGS}/fetch/{{preset}}.{{study}}.{{run}}.log",
    priority: 3
    retries: 0
    localrule: True
    # Alone, since each one writes pins.yaml.
    threads: workflow.cores or 1
    resources:
        mem_mb=1000,
    params:
        job=JOB,
        where="local" if runs_here() else "cluster",
    shell:
        "{params.job} preflight {wildcards.preset} {wildcards.study} {params.where} 2>&1 | tee {log:q}"


# A target of its own, for a login node: it pins and downloads, and checks nothing.
rule fetch:
    log:
        f"{LOGS}/fetch.log",
    localrule: True
    resources:
        mem_mb=1000,
    params:
        job=JOB,
    shell:
        "{params.job} fetch 2>&1 | tee {log:q}"
