# Study 1 in bfloat16, with a bound on a reply. The reference run has the unbounded presets in its place.
# 232 is every question that the examples leave.
dtype: bfloat16
resources: {threads: 2, mem_mb: 16000, batch: 60}
guided:
  runs: [{dataset: xquad-en, model: HuggingFaceTB/SmolLM2-1.7B-Instruct, questions: 232}]
  turns: [0]
  timing: {questions: 0}
  conversation: {sentences: 1, bounds: {answer_characters: 300, ids: 3}}
