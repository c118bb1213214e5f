# One rule for each kind of cell, and one job for each cell.
for kind in ("guided", "causes", "search", "verdicts", "calibration"):

    rule:
        name:
            f"{kind}_cell"
        input:
            lambda wildcards, kind=kind: PLAN.inputs_of(PLAN.find(kind, wildcards.cell)),
        output:
            f"results/cells/{kind}/{{cell}}.jsonl",
        log:
            f"results/logs/{kind}/{{cell}}.log",
        wildcard_constraints:
            cell=PLAN.missing_pattern(kind),
        threads: RESOURCES.threads
        resources:
            mem_mb=RESOURCES.mem_mb,
            gpu=0 if kind == "causes" else RESOURCES.gpus,
        params:
            kind=kind,
        shell:
            "{JOB} {params.kind} {wildcards.cell:q} {threads} 2>&1 | tee {log:q}"
