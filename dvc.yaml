# The DAG is Snakemake's. DVC calls it, and versions what it makes.
stages:
  # The published study, from the committed scores. Git keeps its metrics and plots, so DVC's cache does not.
  reference:
    cmd: snakemake --cores all reference
    deps: [Snakefile, workflow/citeaudit, workflow/rules, data/papers, data/reproduction.yaml, docs/findings.md.j2,
           results/reference/parts, results/reference/labels, results/reference/amendments.yaml]
    outs:
      - results/reference/report.html: &kept {cache: false, persist: true}
      - results/reference/findings.pdf: *kept
      - results/reference/tables/guided_cells.csv: *kept
      - results/reference/tables/search_cells.csv: *kept
      - results/reference/tables/search_policies.csv: *kept
      - results/reference/figures/guided_main_result.png: *kept
      - results/reference/figures/search_policies.png: *kept
    metrics:
      - results/reference/metrics.json: *kept
  cells:
    cmd: snakemake --cores all cells
    # Only Snakemake can tell whether a cell is missing. It also puts back those that `dvc exp run` has removed.
    always_changed: true
    # workflow/profiles is left out, so that the choice of executor never touches dvc.lock.
    deps: [Snakefile, workflow/citeaudit, workflow/rules, data, presets, pins.yaml]
    params:
      - params.yaml:
    outs:
      # Without persist, DVC would delete every cell before it runs the stage.
      - results/cells:
          persist: true
  analysis:
    cmd: snakemake --cores all
    # Here too Snakemake decides. It also lets `dvc repro --dry` go on where there is no cell yet.
    always_changed: true
    deps: [Snakefile, workflow/citeaudit, workflow/rules, data, presets, pins.yaml, results/cells]
    params:
      - params.yaml:
    outs:
      - results/${preset}/report.html: &persisting {persist: true}
      - results/${preset}/tables: *persisting
      - results/${preset}/figures: *persisting
      # Restored with the rest, so that Snakemake knows which settings they are from.
      - results/${preset}/.stamps: *persisting
    metrics:
      - results/${preset}/metrics.json: *persisting
plots:
  - results/reference/figures/guided_main_result.png
  - results/reference/figures/search_policies.png
