PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint requirements/lock.txt
SOURCES := pyproject.toml requirements/lock.txt
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run audit setup test coverage lock

run: setup
	$(BIN)/snakemake --cores all

audit: .venv/.audit
	@$(BIN)/citeaudit audit

setup: .venv/.setup

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -n 2 --dist loadfile

coverage: .venv/.audit
	$(BIN)/python benchmarks/interval_coverage.py

lock:
	{ sed -n '/^#/p' requirements/lock.txt; $(BIN)/python -m pip freeze --exclude-editable | sed 's/+.*//'; } > .venv/lock
	mv .venv/lock requirements/lock.txt

$(BIN)/pip:
	@command -v git >/dev/null || { echo "citeaudit needs git, which was not found."; exit 1; }
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || \
		{ echo "citeaudit needs Python 3.11 or later as '$(PYTHON)'. Name another with: make PYTHON=python3.12"; exit 1; }
	@$(PYTHON) -m venv .venv || { echo "citeaudit needs Python's venv module (on Debian: python3-venv)."; exit 1; }

.venv/.audit: $(SOURCES) requirements/audit.txt | $(BIN)/pip
	@echo "Installing what the audit needs into .venv"
	@$(PIP) --requirement requirements/audit.txt && $(PIP) --no-deps --editable . || $(FAILED)
	@touch $@

.venv/.setup: $(SOURCES) | $(BIN)/pip
	@echo "Installing citeaudit, torch and the backends into .venv; this takes a few minutes"
	@$(PIP) --editable . || $(FAILED)
	@touch $@

.venv/.dev: .venv/.setup
	@$(PIP) --editable '.[dev]' || $(FAILED)
	@touch $@

FAILED = { echo "The install failed; pip's reason is above. It needs the network, to reach a package index."; exit 1; }
