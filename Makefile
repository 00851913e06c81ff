PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# These start their own database, use none, or test permissions and the reading of files, which do not depend on it.
ANY_DATABASE := e2e engine cli $(patsubst %,admin/test_%.py,isolation roles every_question questions wizard outlines \
	editor_fields editor_reference supplier_set_up trade_formats project_dry_runs remembering next_steps)
ANY_DATABASE += $(patsubst %,remotes/test_%.py,guard clients web_sources folder_sources)

.PHONY: run test test-browser test-postgres test-long lint bench screenshots bytecode

run: .venv/requirements.installed
	$(BIN)/python manage.py serve --demo --port $(PORT)

test: bytecode
	$(BIN)/python -m pytest -n 2 --dist loadfile -m "not long and not browser"

# These spend much of their time waiting, so three keep two cores busy.
test-browser: bytecode
	$(BIN)/python -m pytest -n 3 --dist loadfile -m "browser and not long" tests/e2e

test-postgres: bytecode
	$(BIN)/python -m tests.postgres -n 2 --dist loadfile $(addprefix --ignore tests/,$(ANY_DATABASE))

test-long: bytecode
	$(BIN)/python -m pytest -n 2 -m long --dist loadfile

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: bytecode
	$(BIN)/python -m pip install --disable-pip-version-check --quiet --requirement benchmarks/requirements.txt
	$(BIN)/python -m benchmarks $(ARGS)

screenshots: bytecode
	$(BIN)/python -m tests.e2e.screenshots

# Tests start SDM many times, and where PYTHONDONTWRITEBYTECODE is set each start would compile it again.
bytecode: .venv/requirements-dev.installed
	$(BIN)/python -m compileall -q sdm imports transformations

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
