# Study 1 in float32, with no bound on an answer or on its list of IDs: docs/findings.md. Each turn count is a part.
# The prompt, the 232 questions and the families of comparisons are those of xquad-2-turns.
resources: {threads: 2, mem_mb: 18000, batch: 58}
datasets:
  xquad-en-unbounded: {layout: squad, source: xquad.en.json, about: English XQuAD with no bound on the answers}
guided:
  runs: [{dataset: xquad-en-unbounded, model: HuggingFaceTB/SmolLM2-1.7B-Instruct, questions: 232}]
  turns: [2]
  timing: {questions: 0}
  conversation: {sentences: 1, max_tokens: 512}
