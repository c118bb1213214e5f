# The outputs keep fixed names. A stamp named by all that they are made from says whether they are current.
rule report:
    input:
        PLAN.paths_for("guided", "search"),
    output:
        stamp=PLAN.stamp("all"),
        page=PLAN.folder / "report.html",
        metrics=PLAN.folder / "metrics.json",
    log:
        f"results/logs/{PLAN.settings.preset}/report.log",
    localrule: True
    # Every analysis job writes the same files, so each runs alone.
    threads: workflow.cores or 1
    shell:
        "{JOB} analyse {output.stamp:q} 1 2>&1 | tee {log:q}"


use rule report as partial_report with:
    input:
        lambda wildcards: PLAN.paths_for(wildcards.target),
    output:
        stamp=PLAN.stamp("{target}"),
    log:
        f"results/logs/{PLAN.settings.preset}/{{target}}.log",
    wildcard_constraints:
        target="audit|guided|search",
