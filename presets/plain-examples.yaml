# The first half of the same questions, with examples in the paper's plain text. The system prompt still asks for JSON.
extends: unbounded-2-turns
datasets:
  xquad-en-plain: {layout: squad, source: xquad.en.json, about: English XQuAD with examples in the paper's plain text}
guided:
  runs: [{dataset: xquad-en-plain, model: HuggingFaceTB/SmolLM2-1.7B-Instruct, questions: 116}]
  conversation: {example_form: paper}
