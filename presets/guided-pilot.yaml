# The same for the reference run's model. bfloat16 is fast only on a processor that has it, such as one with AMX.
extends: guided-development
dtype: bfloat16
resources: {threads: 2, mem_mb: 16000, batch: 60}
guided:
  runs:
    - {dataset: xquad-en, model: HuggingFaceTB/SmolLM2-1.7B-Instruct, split: development, questions: 32}
    - {dataset: xquad-en, model: HuggingFaceTB/SmolLM2-360M-Instruct, split: development, questions: 32}
  conversation: {bounds: {answer_characters: 300}}
