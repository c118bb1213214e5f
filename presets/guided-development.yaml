# Where study 1's design is tuned, against controls.csv alone. No test asks these questions.
resources: {mem_mb: 8000}
guided:
  runs:
    - {dataset: xquad-en, model: HuggingFaceTB/SmolLM2-135M-Instruct, split: development, questions: 32}
    - {dataset: xquad-en, model: HuggingFaceTB/SmolLM2-360M-Instruct, split: development, questions: 32}
  arms: [xgrammar]
  turns: [0, 2]
  timing: {questions: 0}
  conversation:
    sentences: 1
    bounds: {answer_characters: 80, ids: 3}  # so small a model would run on
