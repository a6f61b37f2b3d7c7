# Slurm, through snakemake-executor-plugin-slurm. Rules state their own threads, memory, time and GPUs.
executor: slurm
jobs: 100
retries: 2 # each with twice the memory and time; training resumes from its checkpoint
rerun-incomplete: true
latency-wait: 60
# slurm-status-command: squeue # needed where the cluster keeps no accounts, or the run waits forever
# default-resources:
#   slurm_account: my_account
#   slurm_partition: cpu
# set-resources:
#   embed: {slurm_partition: gpu}
#   train: {slurm_partition: gpu}
#   train_replicate: {slurm_partition: gpu}
#   predict_test: {slurm_partition: gpu}
#   annotate_shard: {slurm_partition: gpu}
