# How small a model still reads its passages? The main run's questions and prompt, with the paper's backends.
extends: unbounded-2-turns
resources: {mem_mb: 16000}
guided:
  runs:
    - {dataset: xquad-en-unbounded, model: HuggingFaceTB/SmolLM2-360M-Instruct, questions: 232}
    - {dataset: xquad-en-unbounded, model: HuggingFaceTB/SmolLM2-135M-Instruct, questions: 232}
  arms: [none, outlines, xgrammar, lmfe]
