# Study 2 of the reference run, in four parts: docs/findings.md. 88 is every question that development leaves.
extends: search-pilot
search:
  methods: [think-cite, no-search, oracle-reward, vanilla, rerank, closed-book, copy-passage, wrong-passage]
  runs: [{dataset: asqa, model: HuggingFaceTB/SmolLM2-360M-Instruct, questions: 22}]
