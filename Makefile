PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test format postgres train-setup

demo: .venv/.runtime
	$(BIN)/tieout demo

test: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

format: .venv/.development
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# The PostgreSQL server that the store's tests start for themselves. Without one, they run on SQLite alone.
postgres:
	scripts/install_postgres.sh

# What the scripts in training/ and benchmarks/ need besides.
train-setup: .venv/.development
	$(BIN)/pip install -q -c requirements/constraints.txt -r requirements/training.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml requirements/constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c requirements/constraints.txt -e .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/.development: pyproject.toml requirements/constraints.txt requirements/development.txt | $(BIN)/pip
	$(BIN)/pip install -q -c requirements/constraints.txt -e '.[nli,ocr,postgres,ray,redis]' -r requirements/development.txt
	$(BIN)/python -m compileall -q src
	touch $@
