VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin
EXAMPLE := .venv/example
TOKENIZERS := .venv/tokenizers

.PHONY: demo test test-quick test-example test-onnx

demo: .venv/.base
	@$(BIN)/mwe demo

test: .venv/.all test-example test-onnx
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest

test-quick: .venv/.dev
	$(BIN)/pytest --quick --numprocesses auto

# Installed in a folder of its own, where the main suite does not find its entry point.
test-example: .venv/.dev
	rm -rf $(EXAMPLE)
	$(BIN)/pip install --quiet --no-deps --target $(EXAMPLE) examples/plugin
	PYTHONPATH=$(EXAMPLE) $(BIN)/pytest -q examples/plugin

# The extra `onnx` alone gets a newer tokenizers than sentence-transformers allows.
test-onnx: .venv/.all
	$(BIN)/pip install --quiet --no-deps --upgrade --target $(TOKENIZERS) tokenizers
	PYTHONPATH=$(TOKENIZERS) $(BIN)/pytest tests/test_kit.py tests/models -k onnx

.venv/.python: .python-version
	@$(PYTHON) -c '' 2>/dev/null || { \
	  echo "mwe needs Python $(VERSION), and $(PYTHON) was not found. Get it from python.org, or with"; \
	  echo "'uv python install $(VERSION)' or 'pyenv install $(VERSION)'. Or name it: make PYTHON=PATH"; \
	  exit 1; } >&2
	$(PYTHON) -m venv --clear .venv
	@touch $@

.venv/.base: .venv/.python pyproject.toml
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.dev: .venv/.base
	$(BIN)/pip install --quiet --editable '.[dev,serve]'
	@touch $@

.venv/.all: .venv/.dev
	$(BIN)/pip install --quiet --editable '.[dev,onnx,openai,postgres,semantic,serve,study]'
	@touch $@
