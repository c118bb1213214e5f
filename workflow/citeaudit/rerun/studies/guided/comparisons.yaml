# What study 1 compares. The same keys in params.yaml or a preset replace these, and null removes one.
statistics:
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
    own-backends:
      question: How does your backend compare?
      study: guided
      metrics: [success, valid, valid_success, hallucination]
      pairs: [[none, own], [xgrammar, own]]
