"""The example's shortest chains, written out in each service's own formats and at its own URLs."""

import gzip
import io
import json
import re
import tarfile
from functools import cache
from typing import NamedTuple

import gemmi
import pandas as pd
from downloads.server import ROOT

from protgo_lib.splits.similarity import search

EXAMPLE = ROOT / "resources/example"
PDB = "files.rcsb.org/download"
SEQRES = "files.rcsb.org/pub/pdb/derived_data/pdb_seqres.txt.gz"
SIFTS = "ftp.ebi.ac.uk/pub/databases/msd/sifts/flatfiles/tsv"
ALPHAFOLD = "alphafold.ebi.ac.uk/files"
ALPHAFOLD_ARCHIVE = "ftp.ebi.ac.uk/pub/databases/alphafold"
SWISSMODEL = "swissmodel.expasy.org/repository/uniprot"
GOA = "ftp.ebi.ac.uk/pub/databases/GO/goa/proteomes"
GO_CURRENT, GO_ARCHIVE = "current.geneontology.org", "release.geneontology.org"
GITHUB = "raw.githubusercontent.com"
DEEPFRI = f"{GITHUB}/flatironinstitute/DeepFRI/3bd6c7eae67894ccedbe1117e33b3abe544bca71/preprocessing"
HEAL = f"{GITHUB}/ZhonghuiGu/HEAL/def3a3d478e6e809dacba9c24ff1a2ee87468b61/data"
SUPEREDGEGO = f"{GITHUB}/Lyt0715/SuperEdgeGO/2df25fdc9c40ef71260ad7ea71ddc4823d8f658f"
SIFTS_RELEASE = "2026/08/30 - 13:24 | PDB: 35.26 | UniProt: 2026.03"
NAMESPACES = {"mf": "molecular_function", "bp": "biological_process", "cc": "cellular_component"}
ASPECTS = {"mf": "F", "bp": "P", "cc": "C"}


class Chain(NamedTuple):
    id: str
    accession: str
    sequence: str
    atoms: gemmi.Chain
    terms: dict  # by ontology

    @property
    def entry(self):
        return self.id[:4].lower()

    @property
    def all_terms(self):
        return [term for terms in self.terms.values() for term in terms]


@cache
def stanzas():
    """Return the example ontology's header, and its terms' text by id."""
    header, *terms = gzip.decompress((EXAMPLE / "go-slice.obo.gz").read_bytes()).decode().split("[Term]")
    return header, {stanza.split()[1]: stanza for stanza in terms}


@cache
def obo():
    """Return the part of the ontology that the chains need."""
    header, terms = stanzas()
    kept, wanted = set(), {term for chain in example_chains() for term in chain.all_terms}
    while new := (wanted & terms.keys()) - kept:
        kept |= new
        wanted = {linked for term in new for linked in re.findall(r"GO:\d{7}", terms[term])}
    return "[Term]".join([header, *(terms[term] for term in sorted(kept))]).encode()


@cache
def example_chains(count=48):
    """Return short, unrelated chains from different entries, each with terms in all three ontologies."""
    ontology_of = {
        term: short
        for term, stanza in stanzas()[1].items()
        for short, namespace in NAMESPACES.items()
        if f"namespace: {namespace}" in stanza and "is_a:" in stanza  # neither a root nor obsolete
    }
    labels = pd.read_csv(EXAMPLE / "labels.tsv.gz", sep="\t")
    labels = labels.assign(ontology=labels["term"].map(ontology_of)).dropna()
    table = pd.read_csv(EXAMPLE / "chains.tsv", sep="\t").sort_values(["length", "protein"])
    table = table[table["protein"].map(labels.groupby("protein")["ontology"].nunique()) == 3]
    table = table[(table["length"] >= 35) & ~table["protein"].str[:4].duplicated(keep=False)].head(2 * count)
    with tarfile.open(EXAMPLE / "structures.tar.xz") as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive}
    chains = []
    for protein, accession in zip(table["protein"], table["accession"], strict=True):
        block = gemmi.cif.read_string(files[f"{protein[:4].lower()}.cif"])[0]
        atoms = gemmi.make_structure_from_block(block)[0][protein[5:]].clone()
        own = labels[labels["protein"] == protein]
        terms = {short: own.loc[own["ontology"] == short, "term"].tolist() for short in NAMESPACES}
        sequence = gemmi.one_letter_code([residue.name for residue in atoms])
        chains.append(Chain(protein, accession, sequence, atoms, terms))
    sequences = {chain.id: chain.sequence for chain in chains}
    pairs = search(sequences, sequences, aligner="pyopal", threads=1).query("query != target")
    return [chain for chain in chains if chain.id not in {*pairs["query"], *pairs["target"]}][:count]


def lines(rows, end="\n"):
    return "".join(f"{row}{end}" for row in rows).encode()


def structure(**chains):
    built = gemmi.Structure()
    model = built.add_model(gemmi.Model(1))
    for name, chain in chains.items():
        model.add_chain(chain.atoms).name = name
    built.setup_entities()
    return built


def mmcif(**chains):
    return structure(**chains).make_mmcif_document().as_string().encode()


def pdb_format(**chains):
    return structure(**chains).make_pdb_string().encode()


def pdb_url(chain):
    return f"{PDB}/{chain.entry}.cif.gz"


def pdb_entries(chains):
    return {pdb_url(chain): gzip.compress(mmcif(**{chain.id[5:]: chain})) for chain in chains}


def alphafold_models(chains):
    return {f"{ALPHAFOLD}/AF-{chain.accession}-F1-model_v6.cif": mmcif(A=chain) for chain in chains}


def alphafold_archives(proteomes):
    """Take the chains of each archive, by a name such as UP000000625_83333_ECOLI."""
    index = [{"archive_name": f"{name}_v6.tar", "type": "proteome"} for name in proteomes]
    files = {f"{ALPHAFOLD_ARCHIVE}/download_metadata.json": json.dumps(index).encode()}
    for name, chains in proteomes.items():
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w") as archive:
            for chain in chains:
                for suffix, write in {"cif": mmcif, "pdb": pdb_format}.items():
                    body = gzip.compress(write(A=chain))
                    member = tarfile.TarInfo(f"AF-{chain.accession}-F1-model_v6.{suffix}.gz")
                    member.size = len(body)
                    archive.addfile(member, io.BytesIO(body))
        files[f"{ALPHAFOLD_ARCHIVE}/v6/{name}_v6.tar"] = packed.getvalue()
    return files


def swissmodel(chain, **model):
    summary = {"result": {"sequence": chain.sequence, "structures": [{"provider": "SWISSMODEL"}]}}
    return {
        f"{SWISSMODEL}/{chain.accession}.pdb?provider=swissmodel": pdb_format(**model or {"C": chain}),
        f"{SWISSMODEL}/{chain.accession}.json?provider=swissmodel": json.dumps(summary).encode(),
    }


def sifts_and_seqres(chains):
    mapped = ["PDB\tCHAIN\tSP_PRIMARY\tRES_BEG\tRES_END\tPDB_BEG\tPDB_END\tSP_BEG\tSP_END"]
    annotated = ["PDB\tCHAIN\tSP_PRIMARY\tWITH_STRING\tEVIDENCE\tGO_ID"]
    sequences = [">100d_A mol:na length:10  DNA/RNA", "CCGGCGCCGG"]
    for chain in chains:
        key, length = f"{chain.entry}\t{chain.id[5:]}", len(chain.sequence)
        mapped.append(f"{key}\t{chain.accession}\t1\t{length}\tNone\tNone\t1\t{length}")
        annotated += [f"{key}\tIPRO\tInterPro:IPR000971\tIEA\t{term}" for term in chain.all_terms]
        sequences += [f">{chain.entry}_{chain.id[5:]} mol:protein length:{length}  PROTEIN", chain.sequence]
    release = lines([f"# {SIFTS_RELEASE}"])
    return {
        f"{SIFTS}/pdb_chain_uniprot.tsv.gz": gzip.compress(release + lines(mapped, "\r\n")),
        f"{SIFTS}/pdb_chain_go.tsv.gz": gzip.compress(release + lines(annotated, "\r\n")),
        SEQRES: gzip.compress(lines(sequences)),
    }


def uniprot_entries(chains, *matches, taxon="83333"):
    """Make entries that a search finds by these terms, such as `reviewed:true`."""
    return [
        {
            "accession": c.accession,
            "organism_id": taxon,
            "go_id": "; ".join(c.all_terms),
            "matches": {*matches},
        }
        for c in chains
    ]


def gaf(chains, electronic=(), negated=()):
    rows = ["!gaf-version: 2.2", "!date-generated: 2026-07-28"]
    for chain in chains:
        relation = "NOT|enables" if chain in negated else "enables"
        evidence = "IEA" if chain in electronic else "IDA"
        rows += [
            f"UniProtKB\t{chain.accession}\tgene\t{relation}\t{term}\tPMID:1\t{evidence}\t\t{ASPECTS[short]}\t"
            "A protein\t\tprotein\ttaxon:83333\t20200101\tUniProt\t\t"
            for short, terms in chain.terms.items()
            for term in terms
        ]
    return lines(rows)


def terms_of(chains, ontology):
    return sorted({term for chain in chains for term in chain.terms[ontology]})


def deepfri_annotations(chains):
    """Take the chains by the ids that the file is to give them."""
    rows = []
    for short, namespace in NAMESPACES.items():
        terms = terms_of(chains.values(), short)
        rows += [f"### GO-terms ({namespace})", "\t".join(terms)]
        rows += [f"### GO-names ({namespace})", "\t".join("a name" for _ in terms)]
    rows.append("\t".join(["### PDB-chain", *(f"GO-terms ({name})" for name in NAMESPACES.values())]))
    rows += ["\t".join([name, *map(",".join, chain.terms.values())]) for name, chain in chains.items()]
    return lines(rows, "\r\n")


def superedgego_labels(chains):
    rows = []
    for chain in chains:
        rows.append(f">{chain.accession}")
        for short, terms in chain.terms.items():
            rows += [f"{short}:", "\t".join(terms)]
    return lines(rows)
