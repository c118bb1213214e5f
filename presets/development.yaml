# Where prompts are tuned and rerank_samples is chosen: see matching_samples in search_costs.csv.
search:
  methods: [think-cite, vanilla]
  tree: {iterations: 3, children: 2}
  rerank_samples: 4
  runs: [{dataset: sample-asqa, model: HuggingFaceTB/SmolLM2-135M-Instruct, split: development}]
