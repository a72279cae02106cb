PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo test check

run: .venv/installed
	$(BIN)/qtutor serve $(ARGS)

demo: .venv/installed
	$(BIN)/qtutor demo $(ARGS)

# In the order of their folders, so that the slow browser tests start first.
test: .venv/installed-dev $(if $(shell command -v npm),tests/node_modules)
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/qtutor content check

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	$(BIN)/python -m compileall -q app
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	$(BIN)/python -m compileall -q app
	touch $@ .venv/installed

# Test peers written for Node. Without npm, the tests that need them skip.
tests/node_modules: tests/package.json
	npm install --silent --prefix tests
	touch $@
