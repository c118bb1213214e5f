# Does the main run's model read Turkish, the paper's language? Test questions are asked only if its controls pass.
extends: unbounded-2-turns
guided:
  runs: [{dataset: xquad-tr, model: HuggingFaceTB/SmolLM2-1.7B-Instruct, split: development, questions: 32}]
  arms: [xgrammar]
