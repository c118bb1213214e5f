# Printed numbers, and claims in our own words. A ledger holds no verdict; see docs/auditing-a-paper.md.
paper: "2509.06631"
title: Guided decoding in RAG (Uğur et al., arXiv 2509.06631v1)

tables:
  table-1:
    where: Table I
    seen: first-hand
    about: the size of the data
    unit: count
    rows:
      total references:
        0 turns: "4909"
        1 turn: "2482"
        2 turns: "1622"
      unique references:
        0 turns: "3614"
        1 turn: "1955"
        2 turns: "1310"
      samples:
        0 turns: "750"
        1 turn: "375"
        2 turns: "250"
  table-2:
    where: Table II
    seen: first-hand
    about: seconds a sample
    unit: number
    rows:
      Llama:
        Outlines: "30.642"
        XGrammar: "30.282"
        LMFE: "30.534"
      Qwen:
        Outlines: "50.766"
        XGrammar: "50.784"
        LMFE: "51.468"
  table-3:
    where: Table III
    seen: first-hand
    about: false positives
    unit: percent
    best: lowest
    # The paper does not say what these are percentages of. Each row of Table I is a candidate.
    out_of:
      table: table-1
      columns:
        Qwen 0 turns: 0 turns
        Qwen 1 turn: 1 turn
        Qwen 2 turns: 2 turns
        Llama 0 turns: 0 turns
        Llama 1 turn: 1 turn
        Llama 2 turns: 2 turns
    rows:
      Qwen 0 turns:
        Outlines: "0.65"
        XGrammar: "0.61"
        LMFE: "0.49"
      Qwen 1 turn:
        Outlines: "0.32"
        XGrammar: "0.41"
        LMFE: "0.73"
      Qwen 2 turns:
        Outlines: "0.18"
        XGrammar: "0.12"
        LMFE: "0.30"
      Llama 0 turns:
        Outlines: "3.20"
        XGrammar: "3.08"
        LMFE: "3.06"
      Llama 1 turn:
        Outlines: "0.24"
        XGrammar: "0.53"
        LMFE: "0.33"
      Llama 2 turns:
        Outlines: "0.48"
        XGrammar: "0.31"
        LMFE: "0.06"
  extrapolation:
    where: Section IV
    seen: first-hand
    about: extra missed references under XGrammar
    unit: count
    rows:
      Qwen 0 turns:
        extra missed: "1,600"
      Qwen 1 turn:
        extra missed: "4,000"
      Llama 0 turns:
        extra missed: "134"
      Llama 1 turn:
        extra missed: "2,000"
  judge-scores:
    where: Section IV
    seen: not seen
    about: the judge's scores
    unit: number
    rows:
      Qwen:
        Outlines:
        XGrammar:
        LMFE:
      Llama:
        Outlines:
        XGrammar:
        LMFE:

claims:
  lmfe-lowest-0-turn:
    says: With no example turn, LMFE has the lowest false-positive rate.
    where: Section IV
    check: ranking
    with: {table: table-3, winner: LMFE, rows: [Qwen 0 turns, Llama 0 turns]}
  lmfe-lowest-1-turn:
    says: With one example turn, LMFE has the lowest false-positive rate.
    where: Section IV
    check: ranking
    with: {table: table-3, winner: LMFE, rows: [Qwen 1 turn, Llama 1 turn]}
  lmfe-lowest-2-turn:
    says: With two example turns, LMFE has the lowest false-positive rate.
    where: Section IV
    check: ranking
    with: {table: table-3, winner: LMFE, rows: [Qwen 2 turns, Llama 2 turns]}
  backends-differ:
    says: The choice of backend significantly affects accuracy.
    where: Section IV
    check: difference
    with: {table: table-3, between: columns, needs: any}
    also:
      - check: denominators
        with: {table: table-3}
      - check: sample-size
        with: {table: table-3, row: Qwen 0 turns, columns: [XGrammar, LMFE]}
  turns-help-llama:
    says: For Llama, example turns lower the false-positive rate under all three backends.
    model: meta-llama/Llama-3.3-70B-Instruct
    where: Section IV
    check: difference
    with: {table: table-3, between: rows, rows: [Llama 0 turns, Llama 1 turn, Llama 2 turns], expect: lower}
  turns-help-qwen:
    says: For Qwen, example turns lower the false-positive rate under all three backends.
    model: Qwen/Qwen2.5-72B-Instruct
    where: Section IV
    check: difference
    with: {table: table-3, between: rows, rows: [Qwen 0 turns, Qwen 1 turn, Qwen 2 turns], expect: lower}
  hundreds-to-single-digits:
    says: With example turns, false positives fall from hundreds to single digits.
    where: Section IV
    check: implied-counts
    with:
      table: table-3
      start: Llama 0 turns
      at_least: 100
      end: Llama 2 turns
      at_most: 9
      beside: [Qwen 0 turns]
  extrapolation:
    says: Over 100,000 queries, XGrammar misses up to thousands more references than the other backends.
    where: Section IV
    check: extrapolation
    with:
      table: extrapolation
      rates: table-3
      of: XGrammar
      # Llama's figures are against whichever other backend is best.
      against:
        Qwen 0 turns: [LMFE]
        Qwen 1 turn: [LMFE]
        Llama 0 turns: [Outlines, LMFE]
        Llama 1 turn: [Outlines, LMFE]
      queries: "100000"
      samples: samples
      same_quantity: false
  times-comparable:
    says: The backends take about the same time (our reading of Table II).
    where: Table II
    check: spread
    with: {table: table-2, within_percent: 5}
  guided-is-critical:
    says: Guided decoding is critical to reliable citations.
    where: Title, section VI
    check: control
    with: {table: table-3, control: Unguided, lacking: the paper ran no unguided condition}
  judge-above-91:
    says: Answer quality stays high, with judge scores above 91.
    where: Section IV
    check: threshold
    with: {table: judge-scores, above: 91, lacking: "the paper names no judge or scale, and prints no scores"}
  lmfe-robust:
    says: LMFE stays the most robust as example turns are added.
    caveat: The same section says that it struggled with two turns. The lmfe-lowest claims read it as false positives.
    where: Section IV
    check: unmeasured
    with: {lacking: the paper does not say how it measures robustness}
  outlines-non-ascii:
    says: Outlines' limits on characters hinder text that is not ASCII.
    where: Section V
    check: unmeasured
    with: {lacking: no table compares languages}
  outlines-optional-fields:
    says: Optional fields of JSON are not supported (in our reading, by Outlines).
    caveat: The paragraph follows those on Outlines, but names no backend.
    where: Section V
    check: unmeasured
    with: {lacking: no table tries an optional field}
  outlines-no-batches:
    says: Unlike LMFE, Outlines does neither beam search nor batches.
    where: Section V
    check: unmeasured
    with: {lacking: no table tries either}
