# For `snakemake --sdm conda`. The library itself comes from the workflow's folder, not from this environment.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - fair-esm==2.0.0
      - filelock==4.7.0
      - gemmi==0.7.5
      - goatools==1.6.9
      - huggingface_hub==2.9.0
      - jsonschema==4.26.0
      - matplotlib==3.11.2
      - mdtraj==1.11.1.post2
      - numpy==2.4.6
      - pandas==3.1.2
      - pyarrow==27.0.0
      - pyopal==0.7.3
      - PyYAML==6.0.5
      - referencing==0.37.0
      - requests==2.34.2
      - safetensors==0.8.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - scoring-matrices==0.3.5
      - tenacity==9.2.1
      - torch==2.13.0
      - torch-geometric==2.8.1
      - tqdm==4.70.2
