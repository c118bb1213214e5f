# Measures each judge against WiCE's labels.
search:
  calibration:
    dataset: wice
    claims: 120
    judges:
      - MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli
      - facebook/bart-large-mnli
      - MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli+excerpt
      - facebook/bart-large-mnli+excerpt
      - cross-encoder/nli-deberta-v3-small
      - google/flan-t5-base
      - overlap
