# The replies that the findings quote, since no text of XQuAD is committed.
extends: xquad-0-turns
guided:
  runs: [{dataset: sample, model: HuggingFaceTB/SmolLM2-1.7B-Instruct, questions: 4}]
