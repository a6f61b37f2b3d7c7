"""Which downloads a config asks for, and what their outputs are called. Light enough for a Snakefile."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from protgo_lib.files import digest

Source = Mapping[str, Any]

# Sources that fetch one file for each listed id, and so are spread over shards.
ENTRY_SOURCES = ("pdb", "alphafold", "swissmodel")
# The options that take files, which may be sources in turn.
FILE_OPTIONS = ("ids", "ic", "labels", "ontology")

# Each source's services, and its output's ending where no `file` option gives one.
_SERVICES_AND_ENDING: dict[str, tuple[list[str], str]] = {
    "pdb": (["pdb"], ".tar"),
    "alphafold": (["alphafold"], ".tar"),
    "swissmodel": (["swissmodel"], ".tar"),
    "alphafold_proteome": (["alphafold_archive"], ".tar"),
    "sifts": (["sifts"], ".tsv.gz"),
    "uniprot": (["uniprot"], ".tsv"),
    "gaf": (["go_current", "go_archive"], ""),
    "goa": (["goa", "uniprot"], ".gaf"),
    "ontology": (["go_current", "go_archive"], ".obo"),
    "deepfri": (["deepfri"], ""),
    "heal": (["heal"], ""),
    "superedgego": (["superedgego"], ""),
    "superedgego_labels": (["superedgego"], ".tsv"),
    "pdb_representatives": (["pdb_derived", "sifts"], ".tsv"),
    "rare_term_proteins": ([], ".tsv"),
}


def output_name(source: Source) -> str:
    """Return a file name that differs whenever the source's options do."""
    _, ending = _SERVICES_AND_ENDING[source["source"]]
    ending = ending or f"-{PurePosixPath(source['file']).name}"
    if source["source"] == "alphafold_proteome":  # the readers know a whole proteome's archive by its id
        ending = f"-{source['proteome']}{ending}"
    return f"{source['source']}-{digest(source)[:8]}{ending}"


def find_sources(settings: Any) -> dict[str, Source]:
    """Return every source in a part of the config, nested ones included, by output name."""
    found: dict[str, Source] = {}
    if isinstance(settings, Mapping):
        if isinstance(settings.get("source"), str) and settings["source"] in _SERVICES_AND_ENDING:
            found[output_name(settings)] = settings
        found |= find_sources(list(settings.values()))
    elif isinstance(settings, list):
        for item in settings:
            found |= find_sources(item)
    return found


def origin(source: Source, downloads: Mapping[str, Any]) -> dict[str, Any]:
    """Return the download settings that decide a source's content. Changing the others reruns nothing."""
    services, _ = _SERVICES_AND_ENDING[source["source"]]
    settings: dict[str, Any] = {"urls": {service: downloads["urls"][service] for service in services}}
    if source["source"].startswith("alphafold"):
        settings["alphafold_version"] = downloads["alphafold_version"]
    return settings
