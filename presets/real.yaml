# Real data, at the smallest size that shows every part at work.
resources: {batch: 48, mem_mb: 6000}
guided:
  runs:
    - {dataset: statutes, model: &small HuggingFaceTB/SmolLM2-135M-Instruct, questions: 24}
    - {dataset: musique, model: *small, questions: 12}
  arms: [none, outlines, xgrammar, lmfe]
  timing: {turns: [1]}
  conversation:
    sentences: 1
    max_tokens: 384
    bounds: {answer_characters: 80, ids: 3}  # so small a model would run on
    # The usual prompt asks for one ID, and a question of MuSiQue has several gold passages.
    system: >-
      Answer the query from the documents in the context. Each document ends with its ID, written as
      (doc_id)ID(/doc_id). Reply with one JSON object and nothing else. It has two keys: "response", the
      answer in a few words, and "document_ids", a list with the ID of each document that the answer comes
      from, copied exactly and written as (doc_id)ID(/doc_id).
search:
  methods: [think-cite, no-search, vanilla, rerank]
  tree: {iterations: 3, children: 2}
  rerank_samples: 4
  timing: {questions: 0}
  runs:
    - dataset: asqa
      model: *small
      questions: 4
      methods: [think-cite, no-search, oracle-reward, vanilla, rerank, copy-passage, wrong-passage]
    - {dataset: qampari, model: *small, questions: 2}
    - {dataset: eli5, model: *small, questions: 2}
