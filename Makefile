PYTHON ?= python3
BIN := .venv/bin
LLAMA := .venv/llama
DATA ?= ../shared/data

.PHONY: bench demo test test-app test-programs format llm llm-setup postgres train-setup

demo: .venv/.runtime
	$(BIN)/tieout demo

test: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# The web app's types, linter and unit tests, and whether its committed build is stale. It needs Node.
# It also installs what the browser tests in `make test` need, so run it first.
test-app: .venv/.development frontend/node_modules/.package-lock.json
	scripts/install_program.sh chromium chromium chromium-browser google-chrome
	PATH="$(abspath $(BIN)):$$PATH" npm --prefix frontend test

format: .venv/.development
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# The other programs that tests start for themselves. Without one, its tests skip.
test-programs: postgres llm-setup
	scripts/install_program.sh redis-server redis-server
	scripts/install_program.sh libreoffice-calc localc
	scripts/install_program.sh libreoffice-writer lowriter

postgres:
	scripts/install_postgres.sh

# A real LLM server, with a model that is only big enough to prove the protocol. The tests start one for themselves.
llm: llm-setup
	$(LLAMA)/bin/llama-server --model $(LLAMA)/model.gguf --host 127.0.0.1 --port 8080 --ctx-size 4096 --parallel 1

llm-setup: $(LLAMA)/model.gguf

$(LLAMA)/bin/llama-server: | $(BIN)/pip
	micromamba create -q -y -p $(abspath $(LLAMA)) -c conda-forge 'llama.cpp=*=cpu*'

$(LLAMA)/model.gguf: scripts/make_gguf.py | $(LLAMA)/bin/llama-server .venv/.development
	$(BIN)/python scripts/make_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct $@

# Measures every published figure again, or those of ONLY="name ...", and writes them into docs/.
bench: train-setup
	$(BIN)/python -m benchmarks $(DATA) $(ONLY)

# What the scripts in training/ and benchmarks/ need besides.
train-setup: .venv/.development
	$(BIN)/pip install -q -c requirements/constraints.txt -r requirements/training.txt

frontend/node_modules/.package-lock.json: frontend/package-lock.json
	npm --prefix frontend ci --no-audit --no-fund

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml requirements/constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c requirements/constraints.txt -e .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/.development: pyproject.toml requirements/constraints.txt requirements/development.txt | $(BIN)/pip
	$(BIN)/pip install -q -c requirements/constraints.txt -e '.[ocr,postgres,ray,redis]' -r requirements/development.txt
	$(BIN)/python -m compileall -q src
	touch $@
