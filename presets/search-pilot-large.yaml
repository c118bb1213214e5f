# The time that a larger model takes.
extends: search-development
resources: {threads: 2, mem_mb: 16000, batch: 60}
search:
  methods: [think-cite]
  shards: 1
  independent_judge: null
  runs: [{dataset: asqa, model: HuggingFaceTB/SmolLM2-1.7B-Instruct, split: development, questions: 1}]
