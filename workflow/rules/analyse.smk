# No rule from here on calls a model. The folder of their work is named by all that it is made from.
rule score:
    input:
        SCHEDULE.cells(*STUDIES),
    output:
        PLAN.work / "score.pickle",
    log:
        f"{LOGS}/score.log",
    localrule: True
    threads: workflow.cores or 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
    shell:
        analysis_command("score")


rule statistics:
    input:
        rules.score.output,
    output:
        PLAN.work / "statistics.pickle",
    log:
        f"{LOGS}/statistics.log",
    localrule: True
    threads: workflow.cores or 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
    shell:
        analysis_command("statistics")


rule audit_papers:
    input:
        ancient(paper_paths()),
    output:
        PLAN.work / "audit_papers.pickle",
    log:
        f"{LOGS}/audit_papers.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
    shell:
        analysis_command("audit_papers")
