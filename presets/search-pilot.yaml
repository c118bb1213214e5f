# The same for the reference run's model, whose rerank_samples is chosen here.
extends: search-development
resources: {mem_mb: 11000, batch: 12}
search:
  runs: [{dataset: asqa, model: HuggingFaceTB/SmolLM2-360M-Instruct, split: development}]
