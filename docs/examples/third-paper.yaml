# A made-up paper with model-written numbers, to show the format.
paper: example
title: A made-up study of two rerankers

tables:
  sizes:
    where: Section 3
    seen: first-hand
    about: the size of each test set
    unit: count
    rows:
      questions:
        News: "400"
        Law: "250"
  errors:
    where: Table 2
    seen: first-hand
    about: wrong citations
    unit: percent
    best: lowest
    out_of: {table: sizes}
    rows:
      News:
        Baseline: "21.0"
        Ours: "9.5"
      Law:
        Baseline: "14.4"
        Ours: "15.2"

claims:
  ours-is-best:
    says: The new reranker makes the fewest errors on every test set.
    where: Abstract
    check: ranking
    with: {table: errors, winner: Ours}
  news-gain-is-real:
    says: On News the gain is significant.
    where: Section 4
    check: difference
    with: {table: errors, between: columns, rows: [News], expect: lower}
  rates-fit-the-sizes:
    says: The rates are over all questions.
    where: Table 2
    check: denominators
    with: {table: errors}
