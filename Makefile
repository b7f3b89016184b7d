PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
WORKERS ?= 2
MINUTES ?= 9
OUT ?= runs/demo-$(shell date +%Y%m%d-%H%M%S)

# An install is marked with a checksum of its sources, so any edit or deletion brings a new one.
SOURCES := arkham_envs arkham_app agents/arkham_agents train/arkham_train \
	pyproject.toml setup.py constraints.txt
CHECKSUM := $(firstword $(shell \
	find $(SOURCES) -name __pycache__ -prune -o -type f -exec cksum {} + | sort | cksum))
INSTALLED := $(VENV)/installed-$(CHECKSUM)

# Packages that some tests see in front of the environment's own, a folder for each set.
CLIENTS := $(VENV)/beside/clients-$(firstword $(shell cksum tests/clients/requirements.txt))
OLDEST := $(VENV)/beside/gymnasium-1.2.2
BESIDE = rm -rf $@.tmp && $(BIN)/pip install --disable-pip-version-check --no-deps --target $@.tmp

.PHONY: help demo test test-clients test-oldest lint bench docs

help:
	@echo "make demo          train a team on Final Hour and score it (about ten minutes)"
	@echo "make test          run the tests against the installed, compiled package"
	@echo "make test-clients  install TorchRL and Tianshou, and run the tests that need them"
	@echo "make test-oldest   run the tests with the oldest Gymnasium that is supported"
	@echo "make lint          check style, types and the direction of imports"
	@echo "make bench         measure speed beside OpenSpiel and PettingZoo"
	@echo "make docs          rewrite the generated tables in docs/games"

demo: $(INSTALLED)-train
	$(BIN)/arkham train final_hour --minutes $(MINUTES) --out "$(OUT)"

test: $(INSTALLED)-dev
	$(BIN)/pytest -n $(WORKERS)

test-clients: $(INSTALLED)-dev $(CLIENTS)
	ARKHAM_CLIENTS=require PYTHONPATH="$(abspath $(CLIENTS))" $(BIN)/pytest tests/clients

test-oldest: $(INSTALLED)-dev $(OLDEST)
	PYTHONPATH="$(abspath $(OLDEST))" $(BIN)/pytest -n $(WORKERS)

lint: $(INSTALLED)-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(INSTALLED)-bench
	$(BIN)/python benchmarks/speed.py

docs: $(INSTALLED)-dev
	$(BIN)/python docs/generate.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	"Python 3.11 or newer is needed; name one, as in: make PYTHON=python3.12 $(MAKECMDGOALS)")'
	$(PYTHON) -m venv $(VENV)

$(CLIENTS): | $(BIN)/pip
	$(BESIDE) --requirement tests/clients/requirements.txt && mv $@.tmp $@

$(OLDEST): | $(BIN)/pip
	$(BESIDE) gymnasium==1.2.2 && mv $@.tmp $@

$(INSTALLED)-%: | $(BIN)/pip
	@echo "Installing into $(VENV) and compiling the engine; the first time takes a few minutes."
	@find $(VENV) -maxdepth 1 -name 'installed-*' ! -name 'installed-$(CHECKSUM)-*' -delete
	$(BIN)/pip install --disable-pip-version-check --constraint constraints.txt ".[$*]"
	@$(BIN)/arkham --version
	@touch $@
