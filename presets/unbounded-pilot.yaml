# Do replies end with no bound? One of the 96 reached this limit, so the run's is 512 tokens.
extends: unbounded-0-turns
guided:
  runs: [{dataset: xquad-en-unbounded, model: HuggingFaceTB/SmolLM2-1.7B-Instruct, split: development, questions: 16}]
  conversation: {max_tokens: 320}
