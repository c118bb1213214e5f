# Every other baseline, on the first development questions.
extends: search-development
resources: {mem_mb: 6000, batch: 24}
search:
  methods: [summary, snippet, interact, inline-search, vtg, attribute-first]
  independent_judge: null
  runs: [{dataset: asqa, model: HuggingFaceTB/SmolLM2-135M-Instruct, split: development, questions: 2}]
