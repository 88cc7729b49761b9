# A Snakemake profile for Slurm: pip install snakemake snakemake-executor-plugin-slurm
executor: slurm
jobs: 200
latency-wait: 60
# These two work on any cluster. Without job accounting, the plugin's default (sacct) never sees a
# job end. Where accounts are required, drop slurm-no-account and set slurm_account below.
slurm-status-command: squeue
slurm-no-account: true
default-resources:
  runtime: 480
set-resources:
  file:
    runtime: 60
