# Study 1's prompt: the one that passed its controls. The same keys in params.yaml or a preset replace these.
guided:
  conversation:
    system: >-
      Answer the query from the documents in the context. Each document ends with its ID, written as
      (doc_id)ID(/doc_id). Reply with one JSON object and nothing else. It has two keys: "response", the
      answer in a few words, and "document_ids", a list with only the ID of the document that states the
      answer, copied exactly and written as (doc_id)ID(/doc_id).
    passage: '{"text": "{text}", "document_id": "{id}"}'
    user: "query: {q}\n\nrag ctx:\n{ctx}\n\nquery: {q}"
