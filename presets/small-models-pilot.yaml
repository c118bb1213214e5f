# Do the two small models' replies end with no bound? With two examples, all did. With none, 13 of the 135M
# model's 24 guided replies ran on to the limit, and 1 of the 360M model's. The run has two examples only.
extends: small-models-2-turns
resources: {mem_mb: 3500, batch: 16}
guided:
  runs:
    - {dataset: xquad-en-unbounded, model: HuggingFaceTB/SmolLM2-360M-Instruct, split: development, questions: 8}
    - {dataset: xquad-en-unbounded, model: HuggingFaceTB/SmolLM2-135M-Instruct, split: development, questions: 8}
  turns: [0, 2]
