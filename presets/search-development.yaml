# Where study 2's design is tuned, against controls.csv alone. No test of this design asks these questions.
resources: {mem_mb: 10000, batch: 9}
search:
  methods: [think-cite, no-search, oracle-reward, vanilla, copy-passage, wrong-passage]
  development: 12
  timing: {questions: 0}
  runs: [{dataset: asqa, model: HuggingFaceTB/SmolLM2-135M-Instruct, split: development}]
