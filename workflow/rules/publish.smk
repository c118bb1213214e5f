# These keep fixed names. A stamp beside them says which settings, cells and code they are from.
# Snakemake empties a folder that is a rule's output, and these may hold a user's files. So `--report` gets copies.
rule tables:
    input:
        rules.statistics.output,
        rules.audit_papers.output,
    output:
        SCHEDULE.stamp("tables"),
        PLAN.folder / "metrics.json",
        report(
            directory(PLAN.copies / "tables"),
            patterns=["{name}.csv"],
            caption="../captions/table.rst",
            category="Tables",
        ),
    log:
        f"{LOGS}/tables.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
    shell:
        analysis_command("tables")


rule figures:
    input:
        rules.tables.input,
    output:
        SCHEDULE.stamp("figures"),
        report(
            directory(PLAN.copies / "figures"),
            patterns=["{name}.svg"],
            caption="../captions/figure.rst",
            category="Figures",
        ),
    log:
        f"{LOGS}/figures.log",
    localrule: True
    threads: workflow.cores or 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
        # For the captions.
        figures=lambda wildcards, output: os.path.abspath(output[1]),
    shell:
        analysis_command("figures")


rule report:
    input:
        rules.tables.output[:2],
        rules.figures.output[0],
    output:
        SCHEDULE.stamp("report"),
        PLAN.folder / "report.html",
    log:
        f"{LOGS}/report.log",
    localrule: True
    threads: workflow.cores or 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
    shell:
        analysis_command("report")


# A study's own target, or the audit's, ends with the stages above in one job, for each study that is finished.
rule partial_report:
    input:
        lambda wildcards: SCHEDULE.cells(wildcards.target),
    output:
        PLAN.folder / ".stamps" / f"{PLAN.fingerprint}.only-{{target}}.{{run}}",
    log:
        f"{LOGS}/{{target}}.{{run}}.log",
    localrule: True
    threads: workflow.cores or 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
    shell:
        analysis_command("partial_report")


for target in ("audit", *STUDIES):

    rule:
        name:
            target
        input:
            SCHEDULE.stamp(f"only-{target}"),
