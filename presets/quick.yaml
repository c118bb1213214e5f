# A check of this machine: both studies on the bundled sample, with a tiny model, against the expected replies.
pin_automatically: true
expected: data/sample/expected.jsonl
guided:
  runs: [{dataset: sample, model: HuggingFaceTB/SmolLM2-135M-Instruct, questions: 8}]
  timing: {questions: 0}
  conversation:
    bounds: {answer_characters: 80, ids: 3}  # so small a model would run on
search:
  runs: [{dataset: sample-asqa, model: HuggingFaceTB/SmolLM2-135M-Instruct, questions: 2}]
  shards: 1
  independent_judge: null
  tree: {iterations: 3, children: 2}
  rerank_samples: 4
  timing: {questions: 0}
