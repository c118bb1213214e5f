# The time that whole trees take, on four of ASQA's development questions: docs/search-policies.md.
extends: citing-pilot
search:
  methods: [whole-tree, no-search, cite-first, oracle-reward, copy-passage, wrong-passage]
  runs: [{dataset: asqa, model: HuggingFaceTB/SmolLM2-360M-Instruct, split: development, questions: 4}]
