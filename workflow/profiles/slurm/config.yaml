# Chosen with SNAKEMAKE_PROFILE=workflow/profiles/slurm, and set from the environment: see docs/cluster.md.
__use_yte__: true
__definitions__:
  - from citeaudit.rerun.plan import slurm

executor: slurm
jobs: 100
latency-wait: 60
keep-going: true
# With no accounting database, sacct never sees a job end, so squeue is the default here.
slurm-status-command: ?slurm.status_command()
# Without it, Snakemake waits for ever on a job that was preempted.
slurm-requeue: true
slurm-init-seconds-before-status-checks: 10
# A job that reaches its time limit is submitted again, and goes on from its finished batches.
retries: ?slurm.number("RETRIES", 5)

default-resources:
  slurm_partition: ?slurm.required("PARTITION")
  slurm_account: ?slurm.required("ACCOUNT")
  runtime: ?slurm.number("MINUTES", 240)
  # One process drives all of a job's GPUs, and they must be on one node.
  tasks_per_gpu: 0
  nodes: 1

?if slurm.number("MAX_GPUS", 0):
  resources:
    gpu: ?slurm.number("MAX_GPUS", 0)
