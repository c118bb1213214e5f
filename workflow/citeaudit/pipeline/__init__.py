"""From settings to cells: the plan that Snakemake runs, and the jobs that it calls."""
