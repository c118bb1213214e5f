# Study 1 where a question has two gold passages among its four. 98 is every question that the examples leave.
extends: unbounded-0-turns
guided:
  runs: [{dataset: hotpotqa, model: HuggingFaceTB/SmolLM2-1.7B-Instruct, questions: 98}]
  arms: [none, outlines, xgrammar, lmfe]
  conversation:
    # The usual prompt asks for one ID.
    system: >-
      Answer the query from the documents in the context. Each document ends with its ID, written as
      (doc_id)ID(/doc_id). Reply with one JSON object and nothing else. It has two keys: "response", the
      answer in a few words, and "document_ids", a list with the ID of each document that the answer comes
      from, copied exactly and written as (doc_id)ID(/doc_id).
