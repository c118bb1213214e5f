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
        TARGETS.everything,


# The published study, from the committed scores: no model and no network.
rule reference:
    input:
        TARGETS.reference,


rule cells:
    input:
        TARGETS.cells,
