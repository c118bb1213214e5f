# What study 2 compares. The same keys in params.yaml or a preset replace these, and null removes one.
statistics:
  # A difference whose interval lies inside its margin is `equivalent`. A metric with no margin never is.
  margins:
    em_recall: 0.05
    qampari_recall_top5: 0.05
    claim_recall: 0.05
    citation_recall: 0.05
    citation_precision: 0.05
    citation_recall_independent: 0.05
    citation_precision_independent: 0.05
  # Each pair is [a, b], and `expect` is what the claims say of b. The first metric that a run has decides them.
  families:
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
      pairs: [[no-search, think-cite]]
      expect: higher
    reward-forms:
      question: Does the form of R_g matter?
      study: search
      claims: [reward-is-defined]
      metrics: *quality
      pairs: [[think-cite, "think-cite:form=telescoping"], [think-cite, "think-cite:form=released"]]
      expect: nothing
    own-methods:
      question: How does your method compare?
      study: search
      metrics: *both-judges
      pairs: [[vanilla, own], [rerank, own], [think-cite, own]]
