# AlphaFold's E. coli K-12 proteome, labelled as in March 2020 and also tested on what was learnt by November 2022.
# For today's labels, use proteome.yaml with UP000000625.
dataset:
  name: ecoli
  structures:
    - {source: alphafold_proteome, proteome: UP000000625}
  labels:
    - {source: gaf, file: ecocyc.gaf.gz, release: "2020-03-23"}
  # A later ontology would carry later knowledge into the training labels.
  ontology: {source: ontology, release: "2020-03-23"}

splits:
  temporal:
    method: temporal
    later_labels:
      - {source: gaf, file: ecocyc.gaf.gz, release: "2022-11-03"}

run:
  splits: [id30, temporal]
similarity: {aligner: mmseqs2}
