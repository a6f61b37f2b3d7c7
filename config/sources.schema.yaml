$schema: https://json-schema.org/draft/2020-12/schema
$id: sources.schema.yaml
description: Download settings, and the sources that can stand wherever the config takes a file.

$defs:
  text: &text {type: string, minLength: 1}
  file: &file
    type: [string, object]
    minLength: 1
    if: {type: object}
    then: {$ref: "#/$defs/source"}
  files: &files
    if: {type: array}
    then: {items: *file, minItems: 1}
    else: *file
  # No part starts with a dot, so the path stays under its base URL and inside the cache.
  relative_path: &relative_path {type: string, pattern: '^\w[\w.-]*(/\w[\w.-]*)*$'}
  proteome: &proteome {type: string, pattern: '^UP\d{9}$'}
  release: &release {type: string, pattern: '^\d{4}-\d\d-\d\d$'}
  share: &share {type: number, minimum: 0, maximum: 1}
  count: &count {type: integer, minimum: 1}

  source:
    type: object
    required: [source]
    properties:
      source:
        enum:
          - pdb
          - alphafold
          - swissmodel
          - alphafold_proteome
          - sifts
          - uniprot
          - gaf
          - goa
          - ontology
          - deepfri
          - heal
          - superedgego
          - superedgego_labels
          - pdb_representatives
          - rare_term_proteins
    allOf:
      - if: {required: [source], properties: {source: {const: pdb}}}
        then:
          properties: {source: true, ids: *files, max_missing: *share}
          required: [ids]
          additionalProperties: false
      - if: {required: [source], properties: {source: {enum: [alphafold, swissmodel]}}}
        then:
          properties: {source: true, ids: *files, max_missing: *share, chain_suffix: {type: boolean}}
          required: [ids]
          additionalProperties: false
      - if: {required: [source], properties: {source: {enum: [alphafold_proteome, goa]}}}
        then:
          properties: {source: true, proteome: *proteome}
          required: [proteome]
          additionalProperties: false
      - if: {required: [source], properties: {source: {const: sifts}}}
        then:
          properties: {source: true, table: {enum: [go, uniprot]}}
          required: [table]
          additionalProperties: false
      - if: {required: [source], properties: {source: {const: uniprot}}}
        then:
          properties: {source: true, table: {enum: [proteins, labels]}, proteome: *proteome, query: *text}
          required: [table]
          additionalProperties: false
          if: {not: {required: [proteome]}}
          then: {required: [query]}
      - if: {required: [source], properties: {source: {const: gaf}}}
        then:
          properties: {source: true, file: *relative_path, release: *release}
          required: [file]
          additionalProperties: false
      - if: {required: [source], properties: {source: {const: ontology}}}
        then:
          properties: {source: true, release: *release}
          additionalProperties: false
      - if: {required: [source], properties: {source: {enum: [deepfri, heal, superedgego]}}}
        then:
          properties: {source: true, file: *relative_path}
          required: [file]
          additionalProperties: false
      - if: {required: [source], properties: {source: {const: superedgego_labels}}}
        then:
          properties: {source: true}
          additionalProperties: false
      - if: {required: [source], properties: {source: {const: pdb_representatives}}}
        then:
          properties: {source: true, min_length: *count}
          additionalProperties: false
      - if: {required: [source], properties: {source: {const: rare_term_proteins}}}
        then:
          properties:
            source: true
            ic: *file
            labels: *files
            ontology: *file
            min_ic: {type: number, minimum: 0}
            per_term: *count
          required: [ic, labels, ontology]
          additionalProperties: false

  downloads:
    type: object
    additionalProperties: false
    properties:
      cache: *text
      snapshot: {type: [string, "null"], pattern: '^\w[\w.-]*$'}
      concurrency: *count
      retries: {type: integer, minimum: 0}
      backoff_seconds: {type: number, minimum: 0}
      timeout_seconds: {type: number, exclusiveMinimum: 0}
      shards: *count
      alphafold_version: *count
      urls:
        type: object
        additionalProperties: false
        properties:
          pdb: *text
          pdb_derived: *text
          sifts: *text
          alphafold: *text
          alphafold_archive: *text
          swissmodel: *text
          uniprot: *text
          goa: *text
          go_current: *text
          go_archive: *text
          deepfri: *text
          heal: *text
          superedgego: *text
