"""Layering, checking and completing the config, before any job starts."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from referencing import Registry

from protgo_lib.errors import ProtgoError
from protgo_lib.models.registry import MODELS, option_schemas, with_defaults
from protgo_lib.sources.downloads.plan import FILE_OPTIONS, find_sources
from protgo_lib.workflow.validation import schema_registry, suggestion, validate

Config = dict[str, Any]
LOCAL_CONFIG = Path("config.yaml")  # in the working folder, as `protgo init` writes it
ROOT_PREFIX = "$PROTGO/"
SCHEMA = "config.schema.yaml"
DATASET_FILES = ("structures", "proteins", "labels", "accessions", "species", "terms")
SPLIT_FILES = ("table", "train", "valid", "test", "extra_train", "later_labels", "subsets")


def load_config(root: Path, given: Mapping[str, Any]) -> Config:
    """Return the defaults, overridden by the working folder's config and then by what was `given`."""
    folder = root / "config"
    defaults = merged(read_yaml(folder / "sources.yaml"), read_yaml(folder / "config.yaml"))
    own = merged(read_yaml(LOCAL_CONFIG) if LOCAL_CONFIG.exists() else {}, given)
    config = merged(defaults, own)
    if isinstance(config["dataset"], dict) and not config["dataset"].keys() & {"structures", "labels"}:
        config = merged(merged(defaults, read_yaml(folder / "datasets/example.yaml")), own)
    config = _with_paths_expanded(config, root)
    schemas = schema_registry(folder)
    validate(config, {"$ref": SCHEMA}, schemas)
    config["dataset"] |= {key: _listed(config["dataset"][key]) for key in DATASET_FILES}
    config["annotate"]["inputs"] = _listed(config["annotate"]["inputs"])
    config["models"] = {name: _model(name, config, schemas) for name in {**MODELS, **config["models"]}}
    _complete_splits(config, schemas)
    _require_known(config["run"]["models"], config["models"], "run.models")
    _require_files(config)
    return config


def read_yaml(path: Path) -> Config:
    try:
        content = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise ProtgoError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(content, dict):
        raise ProtgoError(f"{path} must hold `key: value` settings")
    return content


def merged(base: Mapping[str, Any], override: Mapping[str, Any]) -> Config:
    """Merge sections key by key. Lists and download sources are replaced whole."""
    result = dict(base)
    for key, value in override.items():
        if isinstance(result.get(key), dict) and value is None:
            continue  # a section whose keys are all commented out
        is_section = (
            isinstance(value, Mapping) and isinstance(result.get(key), dict) and "source" not in value
        )
        result[key] = merged(result[key], value) if is_section else value
    return result


def files_of_split(split: Mapping[str, Any]) -> Iterator[Any]:
    """Yield the files that decide a split."""
    for key in SPLIT_FILES:
        yield from split.get(key, []) if key != "subsets" else []
    for files in split.get("extra_tests", {}).values():
        yield from files


def used_files(config: Config) -> list[Any]:
    """Return the files and download sources that decide the results."""
    dataset, splits = config["dataset"], [config["splits"][name] for name in config["run"]["splits"]]
    return [
        *(file for key in DATASET_FILES for file in dataset[key]),
        dataset["ontology"],
        *(file for split in splits for file in [*files_of_split(split), *split["subsets"]]),
    ]


def _require_files(config: Config) -> None:
    """Snakemake would call old results up to date if their inputs cannot be found."""
    files = [*used_files(config), *config["annotate"]["inputs"]]
    for source in find_sources(files).values():
        files += [file for option in FILE_OPTIONS for file in _listed(source.get(option, []))]
    if missing := [file for file in files if isinstance(file, str) and not Path(file).exists()]:
        raise ProtgoError(f"no such file or folder, seen from {Path.cwd()}: {', '.join(missing)}")


def _with_paths_expanded(value: Any, root: Path) -> Any:
    if isinstance(value, Mapping):
        return {key: _with_paths_expanded(item, root) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_paths_expanded(item, root) for item in value]
    if isinstance(value, str) and value.startswith(ROOT_PREFIX):
        return str(root / value.removeprefix(ROOT_PREFIX))
    return str(Path(value).expanduser()) if isinstance(value, str) and value.startswith("~/") else value


def _listed(files: Any) -> list:
    return files if isinstance(files, list) else [files]


def _require_known(names: list[str], known: Mapping[str, Any], at: str) -> None:
    for name in names:
        if name not in known:
            raise ProtgoError(f"{at} names '{name}', which is not defined; {suggestion(name, list(known))}")


def _model(name: str, config: Config, schemas: Registry, descendants: tuple[str, ...] = ()) -> Config:
    """Return a model's `architecture`, `options` and `training`, with what it inherits from its base."""
    entry = config["models"].get(name, {})
    base = entry.get("base", name)
    _require_known([base], MODELS if base == name else {**MODELS, **config["models"]}, f"models.{name}.base")
    if name in descendants:
        raise ProtgoError(f"models.{name} has itself among its bases")
    if base == name:
        training = {**config["training"], "resampling": config["resampling"]["method"]}
        inherited = {"architecture": name, "options": with_defaults(name, {}), "training": training}
    else:
        inherited = _model(base, config, schemas, (*descendants, name))
    model = merged(inherited, {key: entry[key] for key in ("options", "training") if key in entry})
    schema = {"properties": option_schemas(model["architecture"]), "additionalProperties": False}
    validate(model["options"], schema, schemas, f"models.{name}.options")
    return model


def _complete_splits(config: Config, schemas: Registry) -> None:
    """Fill in each method's defaults, and turn a k-fold split into one split for each fold."""
    methods = schemas.contents(SCHEMA)["$defs"]["methods"]
    splits: Config = {}
    expansions = {}
    for name, given in config["splits"].items():
        schema = methods[given["method"]]
        split = {
            key: spec["default"] for key, spec in schema["properties"].items() if "default" in spec
        } | given
        validate(split, {"$ref": f"{SCHEMA}#/$defs/methods/{given['method']}"}, schemas, f"splits.{name}")
        split |= {key: _listed(split[key]) for key in SPLIT_FILES if key in split}
        if "extra_tests" in split:
            split["extra_tests"] = {test: _listed(files) for test, files in split["extra_tests"].items()}
        if split["method"] == "file" and not list(files_of_split(split)):
            raise ProtgoError(f"splits.{name} needs `table`, or `train`, `valid` and `test`")
        folds = {f"{name}_fold{n}": split | {"fold": n} for n in range(1, split.get("folds", 0) + 1)}
        expansions[name] = list(folds or [name])
        splits |= folds or {name: split}
    config["splits"] = splits
    config["run"]["splits"] = [s for name in config["run"]["splits"] for s in expansions.get(name, [name])]
    _require_known(config["run"]["splits"], splits, "run.splits")
