# The papers' own models and data, on four GPUs of 80 GB: docs/cluster.md.
dtype: bfloat16
resources: {threads: 8, mem_mb: 120000, gpus: 1, gpu_mb: 81000, batch: 96}
models:
  Qwen/Qwen2.5-72B-Instruct: &large {engine: vllm, gpus: 4, context_length: 32768, memory_share: 0.9}
  meta-llama/Llama-3.3-70B-Instruct: *large
  # Study 2 takes two GPUs: the policy and the judge on the first, the reward pair and the retriever on the second.
  meta-llama/Llama-3.1-8B-Instruct: {engine: vllm, device: 0, context_length: 8192, memory_share: 0.55}
  google/t5_xxl_true_nli_mixture: {device: 0}
  Salesforce/LLaMA-3-8B-SFR-Iterative-DPO-R: &reward {engine: vllm, device: 1, context_length: 2048, memory_share: 0.33}
  meta-llama/Meta-Llama-3-8B-Instruct: *reward
  sentence-transformers/gtr-t5-xxl: {device: 1}
  gpt-4o-2024-08-06: {engine: openai, url: "https://api.openai.com/v1", concurrency: 16}
guided:
  runs:
    - {dataset: siu-rag-data, model: Qwen/Qwen2.5-72B-Instruct}
    - {dataset: siu-rag-data, model: meta-llama/Llama-3.3-70B-Instruct}
  seeds: [1, 2, 3, 4, 5]
  shards: 4
  timing: {questions: 32}
  conversation:
    passages: 10
    max_tokens: 1536
    # The paper's own template, with each ID before its passage. It prints no system prompt, so that is ours.
    user: "rag ctx: {ctx} query: {q}"
    passage: null
    system: >-
      Answer the query from the documents in the context. Each document starts with its ID, written as
      (doc_id)ID(/doc_id). Reply with one JSON object and nothing else. It has two keys: "response", a short
      answer, and "document_ids", a list with the ID of each document that the answer comes from, copied
      exactly and written as (doc_id)ID(/doc_id).
search:
  methods: [think-cite, no-search, oracle-reward, copy-passage, wrong-passage, vanilla, rerank, closed-book,
            summary, snippet, interact, inline-search, vtg, attribute-first]
  ratings: alce-ratings
  development: 0
  shards: 8
  timing: {questions: 8, methods: null}
  judge: google/t5_xxl_true_nli_mixture
  retrieval: {retriever: sentence-transformers/gtr-t5-xxl, corpus: own}
  rerank_samples: 35  # search-development's matching_samples, scaled to 30 iterations
  tree: {iterations: 30, children: 3, reflections: 10, query_tokens: 40}
  writing: {depth: 6, sentence_tokens: 96}
  generation_reward: {tuned: Salesforce/LLaMA-3-8B-SFR-Iterative-DPO-R, reference: meta-llama/Meta-Llama-3-8B-Instruct}
  runs:
    - dataset: asqa-full
      model: &policy meta-llama/Llama-3.1-8B-Instruct  # or gpt-4o-2024-08-06, with OPENAI_API_KEY set
      methods: [think-cite, no-search, no-reflection, no-generation-reward, no-attribution-reward,
                oracle-reward, copy-passage, wrong-passage, vanilla, rerank, closed-book,
                summary, snippet, interact, inline-search, vtg, attribute-first]
      sweeps: {form: [telescoping, released]}
    - {dataset: qampari-full, model: *policy}
    - {dataset: eli5-full, model: *policy}
