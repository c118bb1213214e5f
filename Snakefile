# citeaudit's one DAG, which docs/architecture.md draws. `dvc repro` runs these same rules.
from snakemake.utils import min_version

min_version("9.20")


report: "workflow/captions/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/fetch.smk"
include: "workflow/rules/generate.smk"
include: "workflow/rules/analyse.smk"
include: "workflow/rules/publish.smk"


rule all:
    default_target: True
    input:
        rules.tables.output[:2],
        rules.figures.output[0],
        rules.report.output,


rule cells:
    input:
        SCHEDULE.cells(*STUDIES),
