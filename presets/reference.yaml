# The published study, whole: docs/findings.md. Running it makes every part's cells, and replaces the stored scores.
# Each part is a preset too. `snakemake --cores all reference` only reads the stored scores.
parts:
  - unbounded-0-turns
  - unbounded-1-turn
  - unbounded-2-turns
  - plain-examples
  - hotpotqa-0-turns
  - hotpotqa-2-turns
  - small-models-2-turns
  - conformance
  - conformance-outlines
  - asqa-1
  - asqa-2
  - asqa-3
  - asqa-4
  - asqa-rewards
  - asqa-no-reflection
  - trees-1
  - trees-2
  - trees-3
  - ratings
  - judges
