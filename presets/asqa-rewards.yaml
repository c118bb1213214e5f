# The other ablations, on the same 88. After those parts, they find most of their nodes in the call cache.
extends: asqa-1
search:
  methods: [no-generation-reward, no-attribution-reward]
  runs: [{dataset: asqa, model: HuggingFaceTB/SmolLM2-360M-Instruct, questions: 88}]
