extends: trees-1
search:
  runs: [{dataset: asqa-trees, model: HuggingFaceTB/SmolLM2-360M-Instruct, questions: 20, offset: 40}]
