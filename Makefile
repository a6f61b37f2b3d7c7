PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: all install test check

all: install
	$(BIN)/snakemake --cores all --rerun-incomplete $(ARGS)

install: $(VENV)/installed

test: check
	$(BIN)/pytest $(ARGS)

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/mypy

$(VENV)/installed: pyproject.toml envs/requirements.lock
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint envs/requirements.lock --editable '.[dev,cluster]'
	touch $@
