# The settings of this part, as it was made.
format: 2
complete: true
preset: trees-3
seed: 0
dtype: float32
pin_automatically: false
audit_papers: true
parts: []
expected: null
resources:
  threads: 1
  mem_mb: 11000
  gpus: 0
  gpu_mb: null
  batch: 8
models: {}
datasets:
  sample:
    layout: squad
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: null
    path: data/sample/guided.json
    corpus: null
    about: model-written English and Turkish questions on invented things
    size: null
  sample-asqa:
    layout: asqa
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: null
    path: data/sample/asqa.json
    corpus: null
    about: model-written questions on invented things
    size: null
  xquad-en:
    layout: squad
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: xquad.en.json
    path: null
    corpus: null
    about: English XQuAD
    size: null
  xquad-tr:
    layout: squad
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: xquad.tr.json
    path: null
    corpus: null
    about: Turkish XQuAD
    size: null
  hotpotqa:
    layout: hotpotqa
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: hotpotqa_train.json
    path: null
    corpus: null
    about: HotpotQA questions with 2 gold paragraphs each
    size: null
  musique:
    layout: musique
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: musique_train.json
    path: null
    corpus: null
    about: MuSiQue questions with 2 to 4 gold paragraphs each
    size: null
  statutes:
    layout: statutes
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: qa_benchmark_gold.csv
    path: null
    corpus: null
    about: questions on Turkish statutes
    size: null
  asqa:
    layout: asqa
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: asqa_first_100_examples.json
    path: null
    corpus: null
    about: a cut of ALCE with oracle passages, so scores are not comparable with published ones
    size: null
  qampari:
    layout: qampari
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: qampari_first_100_examples.json
    path: null
    corpus: null
    about: a cut of ALCE with oracle passages, so scores are not comparable with published ones
    size: null
  eli5:
    layout: eli5
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: eli5_first_100_examples.json
    path: null
    corpus: null
    about: a cut of ALCE with oracle passages, so scores are not comparable with published ones
    size: null
  siu-rag-data:
    layout: own
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: keep
    source: siu-rag-data
    path: null
    corpus: null
    about: the paper's public samples
    size: 507
  asqa-full:
    layout: asqa
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: asqa_eval_gtr_top100.json
    path: null
    corpus: null
    about: ALCE's ASQA
    size: 948
  qampari-full:
    layout: qampari
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: qampari_eval_gtr_top100.json
    path: null
    corpus: null
    about: ALCE's QAMPARI
    size: 1000
  eli5-full:
    layout: eli5
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: eli5_eval_bm25_top100.json
    path: null
    corpus: null
    about: ALCE's ELI5
    size: 1000
  alce-ratings:
    layout: ratings
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: human_eval_utility_completed.json
    path: null
    corpus: null
    about: ALCE's rated answers
    size: 200
  wice:
    layout: wice
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: wice_claim_test.jsonl
    path: null
    corpus: null
    about: WiCE's test claims
    size: null
  asqa-trees:
    layout: asqa
    encoding: utf-8
    sheet: null
    columns: {}
    absent_gold: refuse
    source: asqa_first_100_examples.json
    path: null
    corpus: null
    about: whole trees on a cut of ALCE with oracle passages, so scores are not comparable with published ones
    size: null
statistics:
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
  families:
    guided-is-critical:
      study: guided
      question: Does guidance beat no guidance?
      metrics:
      - success
      - valid
      - valid_success
      - hallucination
      - cites
      - success_given_citation
      pairs:
      - - none
        - outlines
      - - none
        - xgrammar
      - - none
        - lmfe
      claims:
      - guided-is-critical
      paper: null
      expect: higher
      needs: any
      amended: ''
    backends-differ:
      study: guided
      question: Do the paper's three backends differ?
      metrics:
      - false_positives_per_reference
      - success
      - fabricated_per_reference
      pairs:
      - - outlines
        - xgrammar
      - - outlines
        - lmfe
      - - lmfe
        - xgrammar
      claims:
      - backends-differ
      paper: null
      expect: different
      needs: any
      amended: ''
    lmfe-lowest-0-turn:
      study: guided
      question: ''
      metrics:
      - false_positives_per_reference
      - fabricated_per_reference
      pairs:
      - - outlines@0
        - lmfe@0
      - - xgrammar@0
        - lmfe@0
      claims:
      - lmfe-lowest-0-turn
      paper: null
      expect: lower
      needs: all
      amended: ''
    lmfe-lowest-1-turn:
      study: guided
      question: ''
      metrics:
      - false_positives_per_reference
      - fabricated_per_reference
      pairs:
      - - outlines@1
        - lmfe@1
      - - xgrammar@1
        - lmfe@1
      claims:
      - lmfe-lowest-1-turn
      paper: null
      expect: lower
      needs: all
      amended: ''
    lmfe-lowest-2-turn:
      study: guided
      question: ''
      metrics:
      - false_positives_per_reference
      - fabricated_per_reference
      pairs:
      - - outlines@2
        - lmfe@2
      - - xgrammar@2
        - lmfe@2
      claims:
      - lmfe-lowest-2-turn
      paper: null
      expect: lower
      needs: all
      amended: ''
    turns-help:
      study: guided
      question: Do two example turns help?
      metrics:
      - false_positives_per_reference
      - success
      - fabricated_per_reference
      pairs:
      - - outlines@0
        - outlines@2
      - - xgrammar@0
        - xgrammar@2
      - - lmfe@0
        - lmfe@2
      claims:
      - turns-help-llama
      - turns-help-qwen
      paper: null
      expect: lower
      needs: all
      amended: ''
    xgrammar-misses-more:
      study: guided
      question: ''
      metrics:
      - missed_per_query
      pairs:
      - - lmfe@0
        - xgrammar@0
      - - lmfe@1
        - xgrammar@1
      claims:
      - extrapolation
      paper: null
      expect: higher
      needs: all
      amended: ''
    grounding:
      study: guided
      question: Does allowing only the context's IDs help?
      metrics:
      - fabricated_listed
      - success
      pairs:
      - - xgrammar
        - grounded
      claims: []
      paper: null
      expect: different
      needs: all
      amended: ''
    llguidance:
      study: guided
      question: ''
      metrics:
      - success
      pairs:
      - - xgrammar
        - llguidance
      claims: []
      paper: null
      expect: different
      needs: all
      amended: ''
    answer-quality:
      study: guided
      question: Does the answer suffer under guidance?
      metrics:
      - answer_f1
      - judged_correct
      pairs:
      - - none
        - outlines
      - - none
        - xgrammar
      - - none
        - lmfe
      claims:
      - judge-above-91
      paper: null
      expect: nothing
      needs: all
      amended: ''
    own-backends:
      study: guided
      question: How does your backend compare?
      metrics:
      - success
      - valid
      - valid_success
      - hallucination
      pairs:
      - - none
        - own
      - - xgrammar
        - own
      claims: []
      paper: null
      expect: different
      needs: all
      amended: ''
    gains-are-significant:
      study: search
      question: Does the search beat the baselines?
      metrics:
      - em_recall
      - qampari_recall_top5
      - claim_recall
      - citation_recall
      - citation_precision
      pairs:
      - - vanilla
        - think-cite
      - - rerank
        - think-cite
      - - closed-book
        - think-cite
      claims:
      - gains-are-significant
      paper: null
      expect: higher
      needs: all
      amended: ''
    other-baselines:
      study: search
      question: Does the search beat the other baselines that need no training?
      metrics:
      - em_recall
      - qampari_recall_top5
      - claim_recall
      - citation_recall
      - citation_precision
      pairs:
      - - summary
        - think-cite
      - - snippet
        - think-cite
      - - interact
        - think-cite
      - - inline-search
        - think-cite
      - - vtg
        - think-cite
      - - attribute-first
        - think-cite
      claims: []
      paper: null
      expect: different
      needs: all
      amended: ''
    saying-less:
      study: search
      question: Does the search say less than no search?
      metrics:
      - statements
      - supported_statements
      - words
      pairs:
      - - no-search
        - think-cite
      claims: []
      paper: null
      expect: different
      needs: all
      amended: ''
    equal-tokens:
      study: search
      question: Does the search beat best-of-N?
      metrics:
      - em_recall
      - qampari_recall_top5
      - claim_recall
      - citation_recall
      - citation_precision
      - citation_recall_independent
      - citation_precision_independent
      pairs:
      - - rerank
        - think-cite
      claims:
      - baselines-share-the-model
      paper: null
      expect: nothing
      needs: all
      amended: ''
    every-part-helps:
      study: search
      question: Does each part of the search help?
      metrics:
      - em_recall
      - qampari_recall_top5
      - claim_recall
      - citation_recall
      - citation_precision
      - citation_recall_independent
      - citation_precision_independent
      pairs:
      - - no-search
        - think-cite
      - - no-reflection
        - think-cite
      - - no-generation-reward
        - think-cite
      - - no-attribution-reward
        - think-cite
      claims:
      - every-part-helps
      paper: null
      expect: higher
      needs: all
      amended: ''
    citations-improve:
      study: search
      question: Do citations improve for a judge that the search never saw?
      metrics:
      - citation_recall_independent
      - citation_precision_independent
      pairs:
      - - no-search
        - think-cite
      claims:
      - citations-improve
      paper: null
      expect: higher
      needs: all
      amended: ''
    reward-forms:
      study: search
      question: Does the form of R_g matter?
      metrics:
      - em_recall
      - qampari_recall_top5
      - claim_recall
      - citation_recall
      - citation_precision
      pairs:
      - - think-cite
        - think-cite:form=telescoping
      - - think-cite
        - think-cite:form=released
      claims:
      - reward-is-defined
      paper: null
      expect: nothing
      needs: all
      amended: ''
    own-methods:
      study: search
      question: How does your method compare?
      metrics:
      - em_recall
      - qampari_recall_top5
      - claim_recall
      - citation_recall
      - citation_precision
      - citation_recall_independent
      - citation_precision_independent
      pairs:
      - - vanilla
        - own
      - - rerank
        - own
      - - think-cite
        - own
      claims: []
      paper: null
      expect: different
      needs: all
      amended: ''
  extrapolate_to: 100000
  time_margin: 0.05
guided:
  runs: []
  shards: 1
  arms:
  - none
  - outlines
  - xgrammar
  - lmfe
  - llguidance
  - grounded
  turns:
  - 0
  - 1
  - 2
  seeds: []
  temperature: 0.7
  extractor: tag
  judge: null
  timing:
    questions: 2
    turns: null
  conformance: null
  rank_by: null
  conversation:
    system: 'Answer the query from the documents in the context. Each document ends with its ID, written as (doc_id)ID(/doc_id). Reply with one JSON object and nothing else. It has two keys: "response", the answer in a few words, and "document_ids", a list with only the ID of the document that states the answer, copied exactly and written as (doc_id)ID(/doc_id).'
    user: "query: {q}\n\nrag ctx:\n{ctx}\n\nquery: {q}"
    passage: '{"text": "{text}", "document_id": "{id}"}'
    passages: 4
    sentences: null
    gold_position: balanced
    reorder: false
    examples: 2
    example_form: json
    max_tokens: 320
    whitespace: default
    bounds:
      answer_characters: null
      ids: null
    reply:
      json_schema: null
      answer_field: response
      ids_field: document_ids
      tagged: true
search:
  runs:
  - dataset: asqa-trees
    model: HuggingFaceTB/SmolLM2-360M-Instruct
    questions: 20
    split: test
    offset: 40
    methods: null
    sweeps: null
  shards: 2
  methods:
  - whole-tree
  - no-search
  - cite-first
  - oracle-reward
  - copy-passage
  - wrong-passage
  sweeps:
    iterations: []
    children: []
    reflections: []
    form: []
  development: 12
  baseline_passages: 5
  rerank_samples: 9
  rules: alce
  judge: MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli+excerpt
  independent_judge: facebook/bart-large-mnli+excerpt
  calibration: null
  ratings: null
  baseline_prompts:
    summary:
      user: "{passages}\n\nQuestion: {question}\n\nIn at most 50 words, sum up what the passage says on the question. If it says nothing on it, write: irrelevant."
      start: 'Summary:'
    snippet:
      user: "{passages}\n\nQuestion: {question}\n\nCopy the words of the passage that answer the question. If there are none, write: irrelevant."
      start: 'Extract:'
    wants_check:
      user: "{passages}\n\nQuestion: {question}\nAnswer so far: {answer}\n\nThese are summaries. Do you need to read a passage in full? Say Yes or No."
      start: 'Read in full:'
    check:
      user: "{passages}\n\nQuestion: {question}\nAnswer so far: {answer}\n\nWhich passages do you need to read in full?"
      start: I need Passage
    wants_search:
      user: "{passages}\n\nQuestion: {question}\nAnswer so far: {answer}\n\nDo you need to search again before the next sentence? Say Yes or No."
      start: 'Search again:'
    evidence:
      user: "Question: {question}\nAnswer so far: {answer}\nStatement: {sentence}\n\nWrite a short search query that would check the statement."
      start: 'Search query:'
    select:
      user: "{passages}\n\nQuestion: {question}\n\nWhich sentences help to answer the question?"
      start: The answer is in Sentence
    plan:
      user: "{passages}\n\nQuestion: {question}\n\nWhich sentences belong together, and should come next in the answer?"
      start: Next comes Sentence
  timing:
    questions: 0
    methods:
    - think-cite
    - vanilla
    - rerank
  tree:
    revision: 2
    iterations: 10
    children: 3
    reflections: 1
    passages: 3
    exploration: 0.2
    query_temperature: 1.0
    query_tokens: 20
  generation_reward:
    form: shifted
    beta: 0.1
    tuned: HuggingFaceTB/SmolLM2-135M-Instruct
    reference: HuggingFaceTB/SmolLM2-135M
  retrieval:
    retriever: bm25
    corpus: pooled
  writing:
    depth: 3
    shortest: 3
    demonstrations:
      asqa:
      - question: When did the Orvane bridge open?
        passages:
          Orvane bridge: It opened to walkers in 1904, and to trains in 1911.
          Orvane: The bridge is closed in gales, since its light deck sways.
        answer: The Orvane bridge opened to walkers in 1904. It opened to trains in 1911.
      - question: Who played Captain Rusk?
        passages:
          Rusk (film): Ilse Marrow played the captain. The film was shot at night, to hide its cheap sets.
          Rusk (series): The series cast Tomas Venn as Captain Rusk.
        answer: Ilse Marrow played Captain Rusk in the film. Tomas Venn played Captain Rusk in the series.
      - question: Who won the Halden Cup in 1988?
        passages:
          Halden Cup: Port Avel won the men's final of 1988. Finals are held in May, when the river is calm.
          Kessby Rowers: The club took the women's Halden Cup in 1988.
        answer: Port Avel won the men's Halden Cup in 1988. Kessby Rowers won the women's cup that year.
      - question: How deep is Lake Tirrel?
        passages:
          Lake Tirrel: Fed by the Oss and the Wend, it is 40 metres deep on average.
          Tirrel trench: At 95 metres it is the lake's deepest point. Warm springs in it keep the lake free of ice.
        answer: Lake Tirrel is 40 metres deep on average. Its deepest point is 95 metres down.
      qampari:
      - question: Who may cross the Orvane bridge?
        passages:
          Orvane bridge: It opened to walkers in 1904, and to trains in 1911.
          Orvane: The bridge is closed in gales, since its light deck sways.
        answer: walkers, trains.
      - question: Which actors played Captain Rusk?
        passages:
          Rusk (film): Ilse Marrow played the captain. The film was shot at night, to hide its cheap sets.
          Rusk (series): The series cast Tomas Venn as Captain Rusk.
        answer: Ilse Marrow, Tomas Venn.
      - question: Which clubs won the Halden Cup?
        passages:
          Halden Cup: Port Avel won the men's final of 1988. Finals are held in May, when the river is calm.
          Kessby Rowers: The club took the women's Halden Cup in 1988.
        answer: Port Avel, Kessby Rowers.
      - question: Which rivers feed Lake Tirrel?
        passages:
          Lake Tirrel: Fed by the Oss and the Wend, it is 40 metres deep on average.
          Tirrel trench: At 95 metres it is the lake's deepest point. Warm springs in it keep the lake free of ice.
        answer: Oss, Wend.
      eli5:
      - question: Why is the Orvane bridge sometimes shut?
        passages:
          Orvane bridge: It opened to walkers in 1904, and to trains in 1911.
          Orvane: The bridge is closed in gales, since its light deck sways.
        answer: Its deck is light. In a gale the deck sways, so the bridge is closed.
      - question: Why is the Rusk film so dark?
        passages:
          Rusk (film): Ilse Marrow played the captain. The film was shot at night, to hide its cheap sets.
          Rusk (series): The series cast Tomas Venn as Captain Rusk.
        answer: The film was shot at night. The dark hid its cheap sets.
      - question: Why is the Halden Cup in May?
        passages:
          Halden Cup: Port Avel won the men's final of 1988. Finals are held in May, when the river is calm.
          Kessby Rowers: The club took the women's Halden Cup in 1988.
        answer: The finals need calm water. The river is calm in May.
      - question: Why does Lake Tirrel not freeze?
        passages:
          Lake Tirrel: Fed by the Oss and the Wend, it is 40 metres deep on average.
          Tirrel trench: At 95 metres it is the lake's deepest point. Warm springs in it keep the lake free of ice.
        answer: There are warm springs in its trench. They keep the lake free of ice.
    citations: 3
    citing: likeliest
    sentence_temperature: 0.5
    sentence_tokens: 48
    prompts:
      system: You answer questions accurately and completely.
      passage: 'Passage {number} ({title}): {text}'
      search: "Searched for: {query}\n"
      decide:
        user: "Question: {question}\nAnswer: {answer}\n\nIs this answer complete? Say Yes or No."
        start: 'Complete:'
      query:
        user: "{passages}\n\n{searches}Question: {question}\nAnswer so far: {answer}\n\nWrite a short search query for what is still unknown."
        start: 'Search query:'
      reflect:
        user: "{passages}\n\n{searches}Question: {question}\nAnswer so far: {answer}\nSearch query: {query}\n\nDid the search find what the answer needs next? Say Yes or No."
        start: 'Helpful:'
      critique:
        user: "{passages}\n\n{searches}Question: {question}\nAnswer so far: {answer}\nSearch query: {query}\n\nSay what these passages leave out."
        start: The passages do not say
      rewrite:
        user: "Question: {question}\nThe search \"{query}\" did not find {critique}.\n\nWrite a better short search query."
        start: 'Search query:'
      cite:
        user: "{passages}\n\nStatement: {sentence}\n\nWhich passages support the statement?"
        start: The statement is supported by Passage
      write:
        asqa:
          user: "{passages}\n\n{searches}Question: {question}\n\nAnswer with facts from the passages. The question may have several right answers; give each in a sentence."
          start: 'Answer: {answer}'
        qampari:
          user: "{passages}\n\n{searches}Question: {question}\n\nList the answers that the passages give, separated by commas."
          start: 'Answers: {answer}'
        eli5:
          user: "{passages}\n\n{searches}Question: {question}\n\nExplain the answer simply, with facts from the passages."
          start: 'Answer: {answer}'
      recall:
        asqa:
          user: "Question: {question}\n\nThe question may have several right answers; give each in a sentence."
          start: 'Answer: {answer}'
        qampari:
          user: "Question: {question}\n\nList the answers, separated by commas."
          start: 'Answers: {answer}'
        eli5:
          user: "Question: {question}\n\nExplain the answer simply."
          start: 'Answer: {answer}'
presets:
  trees-3: {}
