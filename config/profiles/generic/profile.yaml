# Any other scheduler, through snakemake-executor-plugin-cluster-generic. The command shown is for PBS Pro.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb:ngpus={resources.gpu}
  -l walltime=00:{resources.runtime}:00
cluster-generic-cancel-cmd: qdel
jobs: 100
retries: 2
rerun-incomplete: true
latency-wait: 60
default-resources:
  gpu: 0
  runtime: 120
