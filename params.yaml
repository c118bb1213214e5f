# Shared settings first; a preset changes only what it names. docs/settings.md describes every key.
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

guided:
  arms: [none, outlines, xgrammar, lmfe, llguidance, grounded]
  turns: [0, 1, 2]
  seeds: []  # each adds a sampled run beside the greedy one
  temperature: 0.7
  extractor: tag
  shards: 1
  timing: {questions: 2}
  conversation:
    passages: 4
    gold_position: balanced
    examples: 2
    example_form: json
    bounds: {answer_characters: 80, ids: 3}
    max_tokens: 288  # room for all that the bounds allow
    whitespace: default
    system: >-
      Answer the query from the documents in the context. Each document starts with its ID, written as
      (doc_id)ID(/doc_id). Reply with one JSON object and nothing else. It has two keys: "response", a short
      answer, and "document_ids", a list with the ID of each document that the answer comes from, copied
      exactly and written as (doc_id)ID(/doc_id).
    user: "rag ctx: {ctx} query: {q}"

search:
  methods: [think-cite, no-search, oracle-reward, vanilla, rerank, closed-book, copy-passage, wrong-passage]
  sweeps: {form: []}
  development: 4
  baseline_passages: 5
  rerank_samples: 4
  rules: alce
  shards: 2
  timing: {questions: 1, methods: [think-cite, vanilla, rerank]}
  judge: &judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli+excerpt
  independent_judge: &second-judge facebook/bart-large-mnli+excerpt
  retrieval: {retriever: bm25, corpus: pooled}
  tree: {revision: 2, iterations: 3, children: 2, reflections: 1, passages: 3, exploration: 0.2, query_temperature: 1.0, query_tokens: 20}
  generation_reward:
    form: shifted
    beta: 0.1
    # A stand-in pair: its ratio holds instruction tuning as well as DPO.
    tuned: HuggingFaceTB/SmolLM2-135M-Instruct
    reference: HuggingFaceTB/SmolLM2-135M
  writing:
    depth: 3
    shortest: 2
    citations: 3
    sentence_temperature: 0.5
    sentence_tokens: 48
    prompts:
      system: You answer questions accurately and completely.
      search: "Searched for: {query}\n"
      passage: "Passage {number} ({title}): {text}"
      decide:
        user: "Question: {question}\nAnswer: {answer}\n\nIs this answer complete? Say Yes or No."
        start: "Complete:"
      query:
        user: "{passages}\n\n{searches}Question: {question}\nAnswer so far: {answer}\n\nWrite a short search query for what is still unknown."
        start: "Search query:"
      reflect:
        user: "{passages}\n\n{searches}Question: {question}\nAnswer so far: {answer}\nSearch query: {query}\n\nDid the search find what the answer needs next? Say Yes or No."
        start: "Helpful:"
      critique:
        user: "{passages}\n\n{searches}Question: {question}\nAnswer so far: {answer}\nSearch query: {query}\n\nSay what these passages leave out."
        start: "The passages do not say"
      rewrite:
        user: "Question: {question}\nThe search \"{query}\" did not find {critique}.\n\nWrite a better short search query."
        start: "Search query:"
      cite:
        user: "{passages}\n\nStatement: {sentence}\n\nWhich passages support the statement?"
        start: "The statement is supported by Passage"
      write:
        asqa:
          user: "{passages}\n\n{searches}Question: {question}\n\nAnswer with facts from the passages. The question may have several right answers; give each in a sentence."
          start: "Answer: {answer}"
        qampari:
          user: "{passages}\n\n{searches}Question: {question}\n\nList the answers that the passages give, separated by commas."
          start: "Answers: {answer}"
        eli5:
          user: "{passages}\n\n{searches}Question: {question}\n\nExplain the answer simply, with facts from the passages."
          start: "Answer: {answer}"
      recall:
        asqa:
          user: "Question: {question}\n\nThe question may have several right answers; give each in a sentence."
          start: "Answer: {answer}"
        qampari:
          user: "Question: {question}\n\nList the answers, separated by commas."
          start: "Answers: {answer}"
        eli5:
          user: "Question: {question}\n\nExplain the answer simply."
          start: "Answer: {answer}"
    # Model-written, on invented things. Every method that writes a sentence is shown these first.
    demonstrations:
      asqa:
        - question: When did the Orvane bridge open?
          passages: &bridge
            Orvane bridge: It opened to walkers in 1904, and to trains in 1911.
            Orvane: The bridge is closed in gales, since its light deck sways.
          answer: The Orvane bridge opened to walkers in 1904. It opened to trains in 1911.
        - question: Who played Captain Rusk?
          passages: &actors
            Rusk (film): Ilse Marrow played the captain. The film was shot at night, to hide its cheap sets.
            Rusk (series): The series cast Tomas Venn as Captain Rusk.
          answer: Ilse Marrow played Captain Rusk in the film. Tomas Venn played Captain Rusk in the series.
        - question: Who won the Halden Cup in 1988?
          passages: &cup
            Halden Cup: Port Avel won the men's final of 1988. Finals are held in May, when the river is calm.
            Kessby Rowers: The club took the women's Halden Cup in 1988.
          answer: Port Avel won the men's Halden Cup in 1988. Kessby Rowers won the women's cup that year.
        - question: How deep is Lake Tirrel?
          passages: &lake
            Lake Tirrel: Fed by the Oss and the Wend, it is 40 metres deep on average.
            Tirrel trench: At 95 metres it is the lake's deepest point. Warm springs in it keep the lake free of ice.
          answer: Lake Tirrel is 40 metres deep on average. Its deepest point is 95 metres down.
      qampari:
        - {question: "Who may cross the Orvane bridge?", passages: *bridge, answer: "walkers, trains."}
        - {question: "Which actors played Captain Rusk?", passages: *actors, answer: "Ilse Marrow, Tomas Venn."}
        - {question: "Which clubs won the Halden Cup?", passages: *cup, answer: "Port Avel, Kessby Rowers."}
        - {question: "Which rivers feed Lake Tirrel?", passages: *lake, answer: "Oss, Wend."}
      eli5:
        - {question: "Why is the Orvane bridge sometimes shut?", passages: *bridge, answer: "Its deck is light. In a gale the deck sways, so the bridge is closed."}
        - {question: "Why is the Rusk film so dark?", passages: *actors, answer: "The film was shot at night. The dark hid its cheap sets."}
        - {question: "Why is the Halden Cup in May?", passages: *cup, answer: "The finals need calm water. The river is calm in May."}
        - {question: "Why does Lake Tirrel not freeze?", passages: *lake, answer: "There are warm springs in its trench. They keep the lake free of ice."}
  baseline_prompts:
    summary:
      user: "{passages}\n\nQuestion: {question}\n\nIn at most 50 words, sum up what the passage says on the question. If it says nothing on it, write: irrelevant."
      start: "Summary:"
    snippet:
      user: "{passages}\n\nQuestion: {question}\n\nCopy the words of the passage that answer the question. If there are none, write: irrelevant."
      start: "Extract:"
    wants_check:
      user: "{passages}\n\nQuestion: {question}\nAnswer so far: {answer}\n\nThese are summaries. Do you need to read a passage in full? Say Yes or No."
      start: "Read in full:"
    check:
      user: "{passages}\n\nQuestion: {question}\nAnswer so far: {answer}\n\nWhich passages do you need to read in full?"
      start: "I need Passage"
    wants_search:
      user: "{passages}\n\nQuestion: {question}\nAnswer so far: {answer}\n\nDo you need to search again before the next sentence? Say Yes or No."
      start: "Search again:"
    evidence:
      user: "Question: {question}\nAnswer so far: {answer}\nStatement: {sentence}\n\nWrite a short search query that would check the statement."
      start: "Search query:"
    select:
      user: "{passages}\n\nQuestion: {question}\n\nWhich sentences help to answer the question?"
      start: "The answer is in Sentence"
    plan:
      user: "{passages}\n\nQuestion: {question}\n\nWhich sentences belong together, and should come next in the answer?"
      start: "Next comes Sentence"

statistics:
  extrapolate_to: 100000
  time_margin: 0.05
  # A difference whose interval lies inside its margin is `equivalent`. A metric with no margin never is.
  margins:
    success: 0.05
    valid_success: 0.05
    cites: 0.05
    success_given_citation: 0.05
    hallucination: 0.05
    valid: 0.05
    fabricated: 0.05
    fabricated_listed: 0.05
    reference_recall: 0.05
    answer_f1: 0.05
    judged_correct: 0.05
    false_positives_per_reference: 0.002
    fabricated_per_reference: 0.002
    em_recall: 0.05
    qampari_recall_top5: 0.05
    claim_recall: 0.05
    citation_recall: 0.05
    citation_precision: 0.05
    citation_recall_independent: 0.05
    citation_precision_independent: 0.05
  # Each pair is [a, b], and `expect` is what the claims say of b. The first metric that a run has decides them.
  families:
    guided-is-critical:
      question: Does guidance beat no guidance?
      study: guided
      claims: [guided-is-critical]
      metrics: [success, valid, valid_success, hallucination, cites, success_given_citation]
      pairs: &against-unguided [[none, outlines], [none, xgrammar], [none, lmfe]]
      expect: higher
      needs: any
    backends-differ:
      question: Do the paper's three backends differ?
      study: guided
      claims: [backends-differ]
      metrics: [false_positives_per_reference, success, fabricated_per_reference]
      pairs: [[outlines, xgrammar], [outlines, lmfe], [lmfe, xgrammar]]
      needs: any
    lmfe-lowest-0-turn: &lowest
      study: guided
      claims: [lmfe-lowest-0-turn]
      metrics: [false_positives_per_reference, fabricated_per_reference]
      pairs: [[outlines@0, lmfe@0], [xgrammar@0, lmfe@0]]
      expect: lower
    lmfe-lowest-1-turn: {<<: *lowest, claims: [lmfe-lowest-1-turn], pairs: [[outlines@1, lmfe@1], [xgrammar@1, lmfe@1]]}
    lmfe-lowest-2-turn: {<<: *lowest, claims: [lmfe-lowest-2-turn], pairs: [[outlines@2, lmfe@2], [xgrammar@2, lmfe@2]]}
    turns-help:
      question: Do two example turns help?
      study: guided
      claims: [turns-help-llama, turns-help-qwen]
      metrics: [false_positives_per_reference, success, fabricated_per_reference]
      pairs: [[outlines@0, outlines@2], [xgrammar@0, xgrammar@2], [lmfe@0, lmfe@2]]
      expect: lower
    xgrammar-misses-more:
      study: guided
      claims: [extrapolation]
      metrics: [missed_per_query]
      pairs: [[lmfe@0, xgrammar@0], [lmfe@1, xgrammar@1]]
      expect: higher
    grounding:
      question: Does allowing only the context's IDs help?
      study: guided
      metrics: [fabricated_listed, success]
      pairs: [[xgrammar, grounded]]
    llguidance:
      study: guided
      metrics: [success]
      pairs: [[xgrammar, llguidance]]
    answer-quality:
      question: Does the answer suffer under guidance?
      study: guided
      claims: [judge-above-91]
      metrics: [answer_f1, judged_correct]
      pairs: *against-unguided
      expect: nothing
    gains-are-significant:
      question: Does the search beat the baselines?
      study: search
      claims: [gains-are-significant]
      metrics: &quality [em_recall, qampari_recall_top5, claim_recall, citation_recall, citation_precision]
      pairs: [[vanilla, think-cite], [rerank, think-cite], [closed-book, think-cite]]
      expect: higher
    other-baselines:
      question: Does the search beat the other baselines that need no training?
      study: search
      metrics: *quality
      pairs: [[summary, think-cite], [snippet, think-cite], [interact, think-cite], [inline-search, think-cite], [vtg, think-cite], [attribute-first, think-cite]]
    saying-less:
      question: Does the search say less than no search?
      study: search
      metrics: [statements, supported_statements, words]
      pairs: [[no-search, think-cite]]
    equal-tokens:
      question: Does the search beat best-of-N?
      study: search
      claims: [baselines-share-the-model]
      metrics: &both-judges [em_recall, qampari_recall_top5, claim_recall, citation_recall, citation_precision,
                             citation_recall_independent, citation_precision_independent]
      pairs: [[rerank, think-cite]]
      expect: nothing
    every-part-helps:
      question: Does each part of the search help?
      study: search
      claims: [every-part-helps]
      metrics: *both-judges
      pairs: [[no-search, think-cite], [no-reflection, think-cite], [no-generation-reward, think-cite], [no-attribution-reward, think-cite]]
      expect: higher
    citations-improve:
      question: Do citations improve for a judge that the search never saw?
      study: search
      claims: [citations-improve]
      metrics: [citation_recall_independent, citation_precision_independent]
      pairs: [[vanilla, think-cite]]
      expect: higher
    reward-forms:
      question: Does the form of R_g matter?
      study: search
      claims: [reward-is-defined]
      metrics: *quality
      pairs: [[think-cite, "think-cite:form=telescoping"], [think-cite, "think-cite:form=released"]]
      expect: nothing

presets:
  quick:
    pin_automatically: true
    guided:
      runs: [{dataset: sample, model: &small HuggingFaceTB/SmolLM2-135M-Instruct, questions: 16}]
      timing: {turns: [1]}
    search:
      runs: [{dataset: sample-asqa, model: *small, questions: 4}]
      timing: {questions: 0}  # with reuse off, every call would read the demonstrations anew

  # Real data, at the smallest size that shows every part at work.
  real:
    resources: {batch: 48, mem_mb: 6000}
    guided:
      runs:
        - {dataset: statutes, model: *small, questions: 24}
        - {dataset: musique, model: *small, questions: 12}
      arms: [none, outlines, xgrammar, lmfe]
      timing: {turns: [1]}
      conversation: {sentences: 1, max_tokens: 384}
    search:
      methods: [think-cite, vanilla, rerank]
      timing: {questions: 0}
      runs:
        - dataset: asqa
          model: *small
          questions: 4
          methods: [think-cite, no-search, oracle-reward, vanilla, rerank, copy-passage, wrong-passage]
        - {dataset: qampari, model: *small, questions: 2}
        - {dataset: eli5, model: *small, questions: 2}

  # Neither study's design passes its controls; it is kept so that its runs can be repeated.
  public:
    resources: {mem_mb: 8000}
    guided:
      runs:
        - {dataset: xquad-en, model: *small, questions: 100}
        - {dataset: xquad-en, model: HuggingFaceTB/SmolLM2-360M-Instruct, questions: 100}
        - {dataset: statutes, model: *small, questions: 60}
      timing: {questions: 2, turns: [1]}
      conversation: {passages: 2, gold_position: shuffled, max_tokens: 224, bounds: &unbounded {answer_characters: null, ids: null}}
    search: &public-search
      methods: [think-cite, vanilla, rerank, closed-book, copy-passage]
      judge: &plain-judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli
      independent_judge: &plain-second-judge facebook/bart-large-mnli
      shards: 1
      rerank_samples: 3
      tree: {revision: 1, iterations: 6}
      writing:
        shortest: 1
        demonstrations: null
        prompts:
          system: You answer questions briefly and accurately.
          search: ""
          query: {user: "Question: {question}\nAnswer so far: {answer}\n\nWrite a short search query for what is still unknown."}
          reflect: {user: "{passages}\n\nQuestion: {question}\n\nDo these passages help to answer the question? Say Yes or No."}
          critique: {user: "{passages}\n\nQuestion: {question}\n\nSay what these passages leave out."}
          write:
            asqa: {user: "{passages}\n\nQuestion: {question}\n\nAnswer with facts from the passages. The question may have several right answers; give each in a sentence."}
            qampari: {user: "{passages}\n\nQuestion: {question}\n\nList the answers that the passages give, separated by commas."}
            eli5: {user: "{passages}\n\nQuestion: {question}\n\nExplain the answer simply, with facts from the passages."}
      runs:
        - dataset: asqa
          model: *small
          questions: 16
          methods: [think-cite, no-search, no-reflection, no-generation-reward, no-attribution-reward,
                    vanilla, rerank, closed-book, copy-passage]
          sweeps: &forms {form: [telescoping, released]}
        - {dataset: qampari, model: *small, questions: 16}
        - {dataset: eli5, model: *small, questions: 16}

  # Where the rerank_samples of `public` is chosen.
  public-development:
    search:
      <<: *public-search
      methods: [think-cite, vanilla]
      timing: {questions: 0}
      independent_judge: null
      runs: [{dataset: asqa, model: *small, split: development}]

  # The papers' own models and data, on four GPUs of 80 GB: docs/cluster.md.
  paper: &paper
    dtype: bfloat16
    resources: {threads: 8, mem_mb: 120000, gpus: 1, gpu_mb: 81000, batch: 96}
    models: &paper-models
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
      conversation: {passages: 10, max_tokens: 1536, bounds: *unbounded}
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
          sweeps: *forms
        - {dataset: qampari-full, model: *policy}
        - {dataset: eli5-full, model: *policy}

  # The same on two GPUs of 80 GB, which hold the 70B models only in 8 bits.
  paper-2x80:
    <<: *paper
    models:
      <<: *paper-models
      Qwen/Qwen2.5-72B-Instruct: &halved {<<: *large, gpus: 2, quantization: fp8_per_tensor}
      meta-llama/Llama-3.3-70B-Instruct: *halved

  # Where study 1's design is tuned, against controls.csv alone. No test asks these questions.
  guided-development:
    resources: {mem_mb: 8000}
    guided: &guided-development
      runs:
        - {dataset: xquad-en, model: *small, split: development, questions: 32}
        - {dataset: xquad-en, model: HuggingFaceTB/SmolLM2-360M-Instruct, split: development, questions: 32}
      arms: [xgrammar]
      turns: [0, 2]
      timing: {questions: 0}
      conversation: {sentences: 1}

  # The same for the reference run's model. bfloat16 is fast only on a processor that has it, such as one with AMX.
  guided-pilot:
    dtype: bfloat16
    resources: &whole-machine {threads: 2, mem_mb: 16000, batch: 60}
    guided:
      <<: *guided-development
      runs:
        - {dataset: xquad-en, model: &reader HuggingFaceTB/SmolLM2-1.7B-Instruct, split: development, questions: 32}
        - {dataset: xquad-en, model: HuggingFaceTB/SmolLM2-360M-Instruct, split: development, questions: 32}
      conversation: &readable
        sentences: 1
        passage: '{"text": "{text}", "document_id": "{id}"}'
        bounds: {answer_characters: 300}
        max_tokens: 320
        system: >-
          Answer the query from the documents in the context. Each document ends with its ID, written as
          (doc_id)ID(/doc_id). Reply with one JSON object and nothing else. It has two keys: "response", the
          answer in a few words, and "document_ids", a list with only the ID of the document that states the
          answer, copied exactly and written as (doc_id)ID(/doc_id).
        user: "query: {q}\n\nrag ctx:\n{ctx}\n\nquery: {q}"

  # Study 1 of the reference run, in three parts: docs/findings.md. 232 is every question that the examples leave.
  xquad-0-turns: &xquad
    dtype: bfloat16
    resources: *whole-machine
    guided: &xquad-guided
      runs: [{dataset: xquad-en, model: *reader, questions: 232}]
      turns: [0]
      timing: {questions: 0}
      conversation: *readable
  xquad-1-turn: {<<: *xquad, guided: {<<: *xquad-guided, turns: [1]}}
  xquad-2-turns: {<<: *xquad, guided: {<<: *xquad-guided, turns: [2]}}
  # The replies that the findings quote, since no text of XQuAD is committed.
  sample-replies: {<<: *xquad, guided: {<<: *xquad-guided, runs: [{dataset: sample, model: *reader, questions: 4}]}}

  # Where prompts are tuned and rerank_samples is chosen: see matching_samples in search_costs.csv.
  development:
    search:
      methods: [think-cite, vanilla]
      runs: [{dataset: sample-asqa, model: *small, split: development}]

  # Where study 2's design is tuned, against controls.csv alone. No test of this design asks these questions.
  search-development:
    resources: {mem_mb: 10000, batch: 9}
    search: &search-development
      methods: [think-cite, no-search, oracle-reward, vanilla, copy-passage, wrong-passage]
      development: 12
      timing: {questions: 0}
      tree: {iterations: 10, children: 3}
      runs: [{dataset: asqa, model: *small, split: development}]

  # The same for the reference run's model, whose rerank_samples is chosen here; and the time that a larger one takes.
  search-pilot:
    resources: &two-jobs {mem_mb: 11000, batch: 12}
    search:
      <<: *search-development
      runs: [{dataset: asqa, model: &writer HuggingFaceTB/SmolLM2-360M-Instruct, split: development}]
  search-pilot-large:
    resources: *whole-machine
    search:
      <<: *search-development
      methods: [think-cite]
      shards: 1
      independent_judge: null
      runs: [{dataset: asqa, model: *reader, split: development, questions: 1}]

  # Study 2 of the reference run, in four parts: docs/findings.md. 88 is every question that development leaves.
  asqa-1: &asqa
    resources: *two-jobs
    search: &asqa-search
      <<: *search-development
      methods: [think-cite, no-search, oracle-reward, vanilla, rerank, closed-book, copy-passage, wrong-passage]
      rerank_samples: 9  # search-pilot's matching_samples
      runs: [&quarter {dataset: asqa, model: *writer, questions: 22}]
  asqa-2: {<<: *asqa, search: {<<: *asqa-search, runs: [{<<: *quarter, offset: 22}]}}
  asqa-3: {<<: *asqa, search: {<<: *asqa-search, runs: [{<<: *quarter, offset: 44}]}}
  asqa-4: {<<: *asqa, search: {<<: *asqa-search, runs: [{<<: *quarter, offset: 66}]}}
  # The other ablations, on the same 88. After those parts, they find most of their nodes in the call cache.
  asqa-rewards:
    <<: *asqa
    search:
      <<: *asqa-search
      methods: [no-generation-reward, no-attribution-reward]
      runs: &all-quarters [{<<: *quarter, questions: 88}]
  asqa-no-reflection: {<<: *asqa, search: {<<: *asqa-search, methods: [no-reflection], runs: *all-quarters}}

  # Every other baseline, on the first development questions.
  baselines:
    resources: {mem_mb: 6000}
    search:
      <<: *search-development
      methods: [summary, snippet, interact, inline-search, vtg, attribute-first]
      independent_judge: null
      runs: [{dataset: asqa, model: *small, split: development, questions: 2}]

  # R_g against the ratings of ALCE's annotators. Nothing is generated.
  ratings:
    search: {ratings: alce-ratings}

  # Measures each judge against WiCE's labels. Its judges.csv is kept as data/judges.csv.
  judges:
    search:
      calibration:
        dataset: wice
        claims: 120
        judges: [*plain-judge, *plain-second-judge, *judge, *second-judge,
                 cross-encoder/nli-deberta-v3-small, google/flan-t5-base, overlap]
