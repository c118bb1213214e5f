extends: asqa-1
search:
  runs: [{dataset: asqa, model: HuggingFaceTB/SmolLM2-360M-Instruct, questions: 22, offset: 66}]
