PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo play test lint model

demo: $(VENV)/installed
	$(BIN)/pi-companion demo $(ARGS)

play: $(VENV)/installed
	$(BIN)/pi-companion run --camera phone $(ARGS)

test: $(VENV)/installed
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 $(ARGS)

lint: $(VENV)/installed
	$(BIN)/pip install -q -e '.[lint]'
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

model: $(VENV)/installed
	$(BIN)/pip install -q -e '.[training]'
	$(BIN)/python -m calibration.training build $(ARGS)

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e '.[test]'
	touch $@
