# A job makes one shard of the cells that can share its models, and returns at once if they are stored.
for derived in (False, True):
    for stage in dict.fromkeys(kind.rule for kind in kinds(derived)):

        rule:
            name:
                stage
            input:
                lambda wildcards: ancient(SCHEDULE.inputs(wildcards)),
            output:
                touch(f"{RECEIPTS}/{{run}}/{stage}/{{task}}"),
            log:
                f"{LOGS}/{stage}/{{task}}.{{run}}.log",
            benchmark:
                f"{LOGS}/{stage}/{{task}}.{{run}}.tsv"
            # The longest first, so that no core is left idle at the end.
            priority: 0 if derived else 1
            threads: SCHEDULE.threads
            resources:
                mem_mb=SCHEDULE.mem_mb,
                gpu=SCHEDULE.gpus,
                gpu_model=SCHEDULE.gpu_type,
            params:
                job=JOB,
                preset=SCHEDULE.preset,
            shell:
                "{params.job} task {params.preset} {wildcards.task:q} {threads} 2>&1 | tee -a {log:q}"

    rule:
        name:
            "store_verdicts_and_causes" if derived else "store_replies"
        input:
            lambda wildcards: ancient(SCHEDULE.receipts(wildcards)),
        output:
            # With `update`, Snakemake never deletes a stored cell first.
            update("results/cells/{kind}/{cell}.jsonl"),
        log:
            f"{LOGS}/store/{{kind}}/{{cell}}.log",
        wildcard_constraints:
            kind="|".join(kind.name for kind in kinds(derived)),
        priority: 2
        localrule: True
        threads: 0
        resources:
            mem_mb=0,
        params:
            python=lambda wildcards: sys.executable,
        shell:
            "{params.python:q} -m citeaudit.rerun.cells.parts {output:q} 2>&1 | tee {log:q}"
