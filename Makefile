PYTHON ?= python3
BIN := .venv/bin
# The driver lists a card on Linux and in WSL2, the systems where TensorFlow can use one.
CUDA := $(shell nvidia-smi --list-gpus 2>/dev/null | grep -q '^GPU' && echo .venv/cuda-installed)

.PHONY: run test lint requirements

run: .venv/installed $(CUDA)
	$(BIN)/finsent app

test: .venv/installed
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: .venv/installed
	$(BIN)/pip install --quiet -c requirements.txt --editable ".[dev]"
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

requirements:
	uv pip compile pyproject.toml --extra test --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o requirements.txt

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) scripts/install.py
	@touch $@

.venv/cuda-installed: .venv/installed
	@echo "Installing NVIDIA's libraries, which take 5 GB, so that training uses the card."
	@$(BIN)/pip install --quiet -c requirements.txt --editable ".[gpu]" && touch $@ \
		|| echo "They could not be installed, so training uses the CPU. The next make run tries again."
