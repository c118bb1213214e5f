# Tables and figures keep fixed names, so the output of their rules is a stamp: see stages/stamps.py.
rule tables:
    input:
        rules.statistics.output,
        rules.audit_papers.output,
    output:
        report(
            directory(f"{STAMP}.tables"),
            patterns=["{name}.csv"],
            caption="../captions/table.rst",
            category="Tables",
            subcategory="{analysis}",
        ),
    log:
        f"{ANALYSIS_LOGS}/tables.{{fingerprint}}.{{number}}.log",
    priority: 4
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
        fingerprint=TARGETS.fingerprint,
    shell:
        analysis_command("tables")


rule figures:
    input:
        rules.statistics.output,
        rules.audit_papers.output,
    output:
        report(
            directory(f"{STAMP}.figures"),
            patterns=["{name}.svg"],
            caption="../captions/figure.rst",
            category="Figures",
            subcategory="{analysis}",
        ),
    log:
        f"{ANALYSIS_LOGS}/figures.{{fingerprint}}.{{number}}.log",
    priority: 4
    localrule: True
    threads: workflow.cores or 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
        fingerprint=TARGETS.fingerprint,
        # For the captions.
        figures=lambda wildcards, output: os.path.abspath(output[0]),
    shell:
        analysis_command("figures")


rule report:
    input:
        TARGETS.exhibits,
    output:
        "results/{analysis}/report.html",
    log:
        f"{ANALYSIS_LOGS}/report.log",
    priority: 4
    localrule: True
    threads: workflow.cores or 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
        fingerprint=TARGETS.fingerprint,
    shell:
        analysis_command("report")


# After the report, so that a sentence which the tables no longer bear out keeps no result from its reader.
rule findings:
    input:
        TARGETS.exhibits,
        rules.report.output,
    output:
        directory(f"{STAMP}.findings"),
    log:
        f"{ANALYSIS_LOGS}/findings.{{fingerprint}}.{{number}}.log",
    priority: 4
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
        fingerprint=TARGETS.fingerprint,
    shell:
        analysis_command("findings")


# A study's own target, or the audit's, ends with the stages above in one job, for each study that is finished.
rule partial_report:
    input:
        lambda wildcards: TARGETS.scored(wildcards, wildcards.target),
    output:
        directory(f"{STAMP}.only-{{target}}"),
    log:
        f"{ANALYSIS_LOGS}/{{target}}.{{fingerprint}}.{{number}}.log",
    priority: 4
    localrule: True
    threads: workflow.cores or 1
    resources:
        mem_mb=2000,
    params:
        job=JOB,
        fingerprint=TARGETS.fingerprint,
    shell:
        analysis_command("partial_report")


for target in ("audit", *STUDIES):

    rule:
        name:
            target
        input:
            partial(TARGETS.only, target),
