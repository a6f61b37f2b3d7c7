# For `snakemake --sdm conda`. The library itself comes from the workflow's folder, not from this environment.
# Untested: protgo is tested with MMseqs2 from Debian.
channels:
  - conda-forge
  - bioconda
dependencies:
  - python=3.11
  - mmseqs2>=14
  - pip
  - pip:
      - gemmi==0.7.5
      - goatools==1.6.9
      - numpy==2.4.6
      - pandas==3.1.2
      - pyarrow==27.0.0
      - pyopal==0.7.3
      - scipy==1.17.1
