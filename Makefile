PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile
PACKAGES := app configs engine models pipelines

.PHONY: demo test test-slow lint

demo: $(VENV)/.core
	$(BIN)/roadcap demo -o demo

test: $(VENV)/.dev
	$(PYTEST) -m "not slow"

test-slow: $(VENV)/.training
	$(PYTEST) -m slow

# mypy and import-linter have to see the folders as they are installed, under roadcap/.
lint: $(VENV)/.training
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@echo "SQL stays in the store, the box's own small databases and the reader of others' GeoPackages."
	@! grep -rnE '\b(SELECT .*FROM|INSERT (OR \w+ )?INTO|UPDATE .* SET|DELETE FROM|PRAGMA)\b|\._db\b' \
	    --include='*.py' $(PACKAGES) | grep -vE '^pipelines/(store/|box/uplink/(ledger|outbox|roster)|.*/features/geopackage)'
	@echo "An element stays an Element, until something serialises it."
	@! grep -rnE '\.properties\(|(dict|Mapping)\[str, (Any|object)\]' --include='*.py' \
	    pipelines/derive.py pipelines/mapping pipelines/merge/fusion
	@set -e; shape=$$(mktemp -d); trap 'rm -rf $$shape' EXIT; mkdir $$shape/roadcap; \
	for package in $(PACKAGES); do ln -s "$(CURDIR)/$$package" $$shape/roadcap/; done; \
	MYPYPATH=$$shape $(BIN)/mypy -p roadcap; \
	MYPYPATH=$$shape:benchmarks $(BIN)/mypy benchmarks; \
	PYTHONPATH=$$shape $(BIN)/lint-imports --no-cache

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	@touch $@

$(VENV)/.training: $(VENV)/.dev
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[training,ray]"
	@touch $@
