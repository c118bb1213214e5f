# citeaudit's one DAG. `dvc repro` runs these same rules.


include: "workflow/rules/common.smk"
include: "workflow/rules/fetch.smk"
include: "workflow/rules/cells.smk"
include: "workflow/rules/analysis.smk"


rule all:
    default_target: True
    input:
        rules.report.output,


rule cells:
    input:
        PLAN.paths_for("guided", "search"),


rule audit:
    input:
        PLAN.stamp("audit"),


rule guided:
    input:
        PLAN.stamp("guided"),


rule search:
    input:
        PLAN.stamp("search"),
