rule fetch:
    log:
        "results/logs/fetch.log",
    localrule: True
    shell:
        "{JOB} fetch 2>&1 | tee {log:q}"


rule preflight:
    output:
        touch(f"{RECEIPTS}/{{run}}/preflight"),
    log:
        "results/logs/preflight/{run}.log",
    retries: 0
    localrule: True
    params:
        where=lambda _: "local" if workflow.local_exec else "cluster",
        studies=studies_asked_for,
    shell:
        "{JOB} preflight {params.where} {params.studies} 2>&1 | tee {log:q}"
