PYTHON ?= python3
BIN := .venv/bin
EXAMPLE := .venv/example

.PHONY: demo test test-example

demo: .venv/.base
	@$(BIN)/mwe demo

test: .venv/.dev test-example
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest

# Installed in a folder of its own, where the main suite does not find its entry point.
test-example: .venv/.dev
	rm -rf $(EXAMPLE)
	$(BIN)/pip install --quiet --no-deps --target $(EXAMPLE) examples/plugin
	PYTHONPATH=$(EXAMPLE) $(BIN)/pytest -q examples/plugin

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

# torch comes first, so that no extra pulls in a newer and larger build.
.venv/.dev: .venv/.base
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable '.[dev,onnx,openai,postgres,semantic,serve,study]'
	@touch $@
