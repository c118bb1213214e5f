# Both studies on the bundled sample, with a tiny model. It shows that everything runs.
pin_automatically: true
guided:
  runs: [{dataset: sample, model: HuggingFaceTB/SmolLM2-135M-Instruct, questions: 16}]
  timing: {turns: [1]}
  conversation:
    bounds: {answer_characters: 80, ids: 3}  # so small a model would run on
search:
  runs: [{dataset: sample-asqa, model: HuggingFaceTB/SmolLM2-135M-Instruct, questions: 4}]
  tree: {iterations: 3, children: 2}
  rerank_samples: 4
  timing: {questions: 0}  # with reuse off, every call would read the demonstrations anew
