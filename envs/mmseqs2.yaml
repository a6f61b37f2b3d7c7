# For `snakemake --sdm conda`. The library itself comes from the workflow's folder, not from this environment.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
