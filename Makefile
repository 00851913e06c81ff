PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: run test test-postgres test-long lint bench

run: .venv/requirements.installed
	$(BIN)/python manage.py serve --demo --port $(PORT)

test: .venv/requirements-dev.installed
	$(BIN)/python -m pytest -n 2 --dist loadfile

test-postgres: .venv/requirements-dev.installed
	$(BIN)/python -m tests.postgres -n 2 --dist loadfile --ignore tests/e2e --ignore tests/engine --ignore tests/cli

test-long: .venv/requirements-dev.installed
	$(BIN)/python -m pytest -n 2 -m long --durations 0 tests/e2e

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/requirements-dev.installed
	$(BIN)/python -m pip install --disable-pip-version-check --quiet --requirement benchmarks/requirements.txt
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Without compiled bytecode the engine's libraries take three times as long to import.
.venv/requirements.installed: requirements.txt | $(BIN)/python
	@echo "Installing $< into .venv. The first time takes a minute or two."
	$(BIN)/python -m pip install --compile --disable-pip-version-check --quiet --requirement $<
	touch $@

# uv is much quicker than pip, and fills the cache from which the tests install the wheel.
.venv/requirements-dev.installed: requirements-dev.txt requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --disable-pip-version-check --quiet $$(grep '^uv==' $<)
	$(BIN)/uv pip install --python $(BIN)/python --compile-bytecode --quiet --requirement $<
	touch $@
