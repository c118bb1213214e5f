# The settings that every run shares. docs/settings.md describes each key.
# A preset, presets/NAME.yaml, chooses the data and models of one run, and overrides any key that it names.
format: 2
preset: quick
seed: 0
dtype: float32

resources: {threads: 1, mem_mb: 3500, gpus: 0, batch: 24}

datasets:
  sample: {layout: squad, path: data/sample/guided.json, about: model-written English and Turkish questions on invented things}
  sample-asqa: {layout: asqa, path: data/sample/asqa.json, about: model-written questions on invented things}
  xquad-en: {layout: squad, source: xquad.en.json, about: English XQuAD}
  xquad-tr: {layout: squad, source: xquad.tr.json, about: Turkish XQuAD}
  hotpotqa: {layout: hotpotqa, source: hotpotqa_train.json, about: HotpotQA questions with 2 gold paragraphs each}
  musique: {layout: musique, source: musique_train.json, about: MuSiQue questions with 2 to 4 gold paragraphs each}
  statutes: {layout: statutes, source: qa_benchmark_gold.csv, about: questions on Turkish statutes}
  asqa: &oracle
    layout: asqa
    source: asqa_first_100_examples.json
    about: a cut of ALCE with oracle passages, so scores are not comparable with published ones
  qampari: {<<: *oracle, layout: qampari, source: qampari_first_100_examples.json}
  eli5: {<<: *oracle, layout: eli5, source: eli5_first_100_examples.json}
  # The papers' own. Nobody here has seen the first: `citeaudit check siu-rag-data` prints its columns, to be mapped.
  siu-rag-data: {layout: own, source: siu-rag-data, columns: {}, absent_gold: keep, size: 507, about: the paper's public samples}
  asqa-full: {layout: asqa, source: asqa_eval_gtr_top100.json, size: 948, about: ALCE's ASQA}
  qampari-full: {layout: qampari, source: qampari_eval_gtr_top100.json, size: 1000, about: ALCE's QAMPARI}
  eli5-full: {layout: eli5, source: eli5_eval_bm25_top100.json, size: 1000, about: ALCE's ELI5}
  alce-ratings: {layout: ratings, source: human_eval_utility_completed.json, size: 200, about: ALCE's rated answers}
  wice: {layout: wice, source: wice_claim_test.jsonl, about: WiCE's test claims}

# Study 1: guided decoding.
guided:
  arms: [none, outlines, xgrammar, lmfe, llguidance, grounded]  # or your own, as module:name
  turns: [0, 1, 2]  # example turns before the question
  seeds: []  # each adds a sampled run beside the greedy one
  temperature: 0.7
  extractor: tag
  shards: 1
  timing: {questions: 2}
  conversation:
    passages: 4
    examples: 2
    max_tokens: 320

# Study 2: Think&Cite's search.
search:
  methods: [think-cite, no-search, oracle-reward, vanilla, rerank, closed-book, copy-passage, wrong-passage]
  development: 4  # questions that no test asks
  baseline_passages: 5
  rerank_samples: 9  # as many tokens as the search: see matching_samples in search_costs.csv
  rules: alce
  shards: 2
  timing: {questions: 1, methods: [think-cite, vanilla, rerank]}
  judge: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli+excerpt
  independent_judge: facebook/bart-large-mnli+excerpt
  retrieval: {retriever: bm25, corpus: pooled}
  tree: {iterations: 10, children: 3, reflections: 1, passages: 3, exploration: 0.2}
  writing: {shortest: 2, depth: 3}  # sentences in an answer
  generation_reward:
    form: shifted
    beta: 0.1
    # A stand-in pair: its ratio holds instruction tuning as well as DPO.
    tuned: HuggingFaceTB/SmolLM2-135M-Instruct
    reference: HuggingFaceTB/SmolLM2-135M
