# Any UniProt proteome: AlphaFold's model of each protein, labelled by GOA.
# Copy this file, and change the name and the id (here Bacillus subtilis 168).
dataset:
  name: proteome
  labels:
    - {source: goa, proteome: &proteome UP000001570}
  structures:
    - source: alphafold
      ids:
        - {source: uniprot, table: proteins, proteome: *proteome}
      max_missing: 0.3 # AlphaFold DB lags behind UniProt, and leaves out the longest proteins
  ontology: {source: ontology}

run:
  splits: [id30]
similarity: {aligner: mmseqs2}
