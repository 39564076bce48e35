PYTHON ?= python3
BIN := .venv/bin

# These flows run in Firefox as well as in Chromium.
MAIN_FLOWS := $(addprefix tests/browser/,test_panel.py test_editor.py test_lists.py test_undo.py \
	test_drafts.py test_exchange.py test_history.py graph/test_linking.py)

.PHONY: run demo test lint bundle lowest bench

run: .venv/installed
	$(BIN)/taskweb serve $(ARGS)

demo: .venv/installed
	$(BIN)/taskweb demo $(ARGS)

# Playwright leaves an event loop running, so the browser tests get a process of their own.
test: .venv/installed-dev $(if $(shell command -v npm),node_modules/installed)
	$(BIN)/pytest -n auto --ignore tests/browser $(ARGS)
	$(BIN)/pytest tests/browser $(ARGS)
	$(BIN)/pytest --firefox -m "not chromium_only" $(MAIN_FLOWS) $(ARGS)

lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint
	npm run --silent typecheck

# The bundle is committed, so that installing and running need no Node.js.
bundle: .venv/installed node_modules/installed
	$(BIN)/python scripts/bundle.py

# Starts the product on the oldest version of each dependency that pyproject.toml allows.
lowest: .venv/installed-dev
	$(BIN)/python scripts/lowest_versions.py

bench: .venv/installed-dev node_modules/installed
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed

node_modules/installed: package.json
	npm install --no-audit --no-fund --no-package-lock
	touch $@
