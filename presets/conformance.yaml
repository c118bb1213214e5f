# Passes right replies through each backend, with the paper's two vocabularies and our model's. No model is run.
guided:
  conformance:
    tokenizers: [Qwen, Llama-3, HuggingFaceTB/SmolLM2-1.7B-Instruct]
    languages: {English: xquad-en, Turkish: xquad-tr}
    questions: 40
