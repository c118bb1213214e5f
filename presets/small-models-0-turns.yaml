# With no example the 135M model mostly runs on to the limit of tokens: see small-models-pilot.
extends: small-models-2-turns
guided:
  runs: [{dataset: xquad-en-unbounded, model: HuggingFaceTB/SmolLM2-360M-Instruct, questions: 232}]
  turns: [0]
