# Whole trees of the first 60 test questions of ASQA, in three parts. docs/search-policies.md fixes what is tested.
extends: trees-pilot
# Two trees at a time leave room for the keys and values of their passages.
resources: {batch: 8}
datasets:
  asqa-trees:
    layout: asqa
    source: asqa_first_100_examples.json
    about: whole trees on a cut of ALCE with oracle passages, so scores are not comparable with published ones
search:
  runs: [{dataset: asqa-trees, model: HuggingFaceTB/SmolLM2-360M-Instruct, questions: 20}]
