# Snakemake reads this by itself. Any option on the command line replaces the one here.
__use_yte__: true
__definitions__:
  - from citeaudit.rerun.stages import machine
# What a job is made from is in its outputs' names, so an edited rule is no reason to run it.
rerun-triggers: [mtime]
rerun-incomplete: true
# Its lock would outlive a killed run. The workflow takes one that the system frees.
nolock: true
?if machine.runs_here():
  cores: all
  # Left alone, every core would start a model, whatever the memory and the GPUs.
  resources: ?machine.limits()
