# Defaults for downloads; docs/datasets.md explains them. Override any key in your own config.
downloads:
  # Shared between datasets, and safe to share between runs.
  cache: results/cache/downloads
  # Names the cached copy of files that change under one URL (SIFTS, UniProt, current GO).
  # null: the day of the dataset's first download, kept from then on. A new name downloads them afresh.
  snapshot: null
  concurrency: 4 # requests at once to one host, over all jobs and runs that share the cache
  retries: 8
  backoff_seconds: 2 # the first wait; each retry doubles it
  timeout_seconds: 120 # of silence from a server
  shards: 8 # jobs for each list of structures
  alphafold_version: 6
  # Each is a URL, or a local folder with the same layout.
  urls:
    pdb: https://files.rcsb.org/download
    pdb_derived: https://files.rcsb.org/pub/pdb/derived_data
    sifts: https://ftp.ebi.ac.uk/pub/databases/msd/sifts/flatfiles/tsv
    alphafold: https://alphafold.ebi.ac.uk/files
    alphafold_archive: https://ftp.ebi.ac.uk/pub/databases/alphafold
    swissmodel: https://swissmodel.expasy.org/repository/uniprot
    uniprot: https://rest.uniprot.org/uniprotkb
    goa: https://ftp.ebi.ac.uk/pub/databases/GO/goa/proteomes
    go_current: https://current.geneontology.org
    go_archive: https://release.geneontology.org
    deepfri: https://raw.githubusercontent.com/flatironinstitute/DeepFRI/3bd6c7eae67894ccedbe1117e33b3abe544bca71
    heal: https://raw.githubusercontent.com/ZhonghuiGu/HEAL/def3a3d478e6e809dacba9c24ff1a2ee87468b61
    superedgego: https://raw.githubusercontent.com/Lyt0715/SuperEdgeGO/2df25fdc9c40ef71260ad7ea71ddc4823d8f658f
