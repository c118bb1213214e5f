# The outputs keep fixed names. A stamp named by all that they are made from says whether they are current.
rule report:
    input:
        cells_to_analyse,
    output:
        stamp=PLAN.stamp("all"),
        page=PLAN.folder / "report.html",
        metrics=PLAN.folder / "metrics.json",
    log:
        f"results/logs/{PLAN.folder.name}/report.log",
    localrule: True
    # Every analysis job writes the same files, so each runs alone.
    threads: workflow.cores or 1
    shell:
        # It works in processes, each of which must keep to one thread.
        "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 {JOB} analyse {output.stamp:q} {threads} 2>&1 | tee {log:q}"


use rule report as partial_report with:
    output:
        stamp=PLAN.stamp("{target}"),
    log:
        f"results/logs/{PLAN.folder.name}/{{target}}.log",
    wildcard_constraints:
        target="audit|guided|search",
