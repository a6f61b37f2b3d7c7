# MEGA-GO's recipe on today's data: annotated PDB chains, non-redundant at 95% identity, split 8:1:1.
# docs/datasets.md shows how to add AlphaFold models for rare terms.
dataset:
  name: pdb_current
  proteins:
    - &chains {source: pdb_representatives}
  structures:
    - {source: pdb, ids: [*chains]}
  accessions: [*chains]
  labels:
    - {source: sifts, table: go}
    - {source: uniprot, table: labels, query: "structure_3d:true"}
  ontology: {source: ontology}

# PDBch's terms label at least 50 chains, of which training holds four fifths.
vocabulary: {min_count: 40}

run:
  splits: [id95, id30]
  models: [naive, megago]
similarity: {aligner: mmseqs2}

# MEGA-GO's settings.
embedding: {model: esm1b_t33_650M_UR50S}
resampling: {method: downsample}
training:
  epochs: 150
  patience: 150
  batch_size: 32
  learning_rate: 1.0e-6
  betas: [0.95, 0.95]
  weight_decay: 0
  schedule: constant
  shared_trunk: false
