"""Re-running the two papers: `snakemake`, `dvc repro` and `citeaudit run`."""
