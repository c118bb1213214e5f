rule fetch_source:
    output:
        "data/downloads/{name}",
    log:
        "results/logs/fetch/{name}.log",
    localrule: True
    shell:
        "{JOB} fetch {wildcards.name:q} 1 2>&1 | tee {log:q}"
