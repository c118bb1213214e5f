# A job makes one shard of the cells that can share its models. See citeaudit.pipeline.schedule.
for kind in ("guided", "causes", "replay", "search", "verdicts", "calibration"):

    rule:
        name:
            f"{kind}_job"
        input:
            SCHEDULE.inputs_of,
        output:
            touch(f"{RECEIPTS}/{{run}}/{kind}/{{task}}"),
        log:
            f"results/logs/{kind}/{{task}}.{{run}}.log",
        # The longest first, so that no core is left idle at the end.
        priority: 1 if kind in ("guided", "search") else 0
        threads: RESOURCES.threads
        resources:
            mem_mb=RESOURCES.mem_mb,
            gpu=SCHEDULE.gpus_of,
            gpu_model=SCHEDULE.gpu_type_of,
        shell:
            "{JOB} task {wildcards.task:q} {threads} 2>&1 | tee -a {log:q}"


rule gather:
    input:
        SCHEDULE.receipts_for,
    output:
        # With `update`, a cell that another writer has just finished is not deleted first.
        update("results/cells/{cell}"),
    wildcard_constraints:
        cell=SCHEDULE.missing_pattern(),
    priority: 2
    localrule: True
    threads: 0
    shell:
        "{PYTHON} -m citeaudit.records.parts {output:q}"
