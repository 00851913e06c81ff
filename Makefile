PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: run test lint

run: .venv/requirements.installed
	$(BIN)/python manage.py serve --demo --port $(PORT)

test: .venv/requirements-dev.installed
	$(BIN)/python -m pytest -n 2 --dist loadfile

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Without compiled bytecode the engine's libraries take three times as long to import.
.venv/%.installed: %.txt requirements.txt | $(BIN)/python
	@echo "Installing $< into .venv. The first time takes a minute or two."
	$(BIN)/python -m pip install --compile --disable-pip-version-check --quiet --requirement $<
	touch $@
