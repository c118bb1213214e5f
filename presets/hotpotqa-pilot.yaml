# Do replies end, and cite, when the prompt asks for several IDs? HotpotQA has no development split, so MuSiQue stands in.
# All 32 ended, so the prompt and the limit of tokens stay.
extends: hotpotqa-0-turns
guided:
  runs: [{dataset: musique, model: HuggingFaceTB/SmolLM2-1.7B-Instruct, questions: 8}]
  arms: [none, xgrammar]
  turns: [0, 2]
