PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: serve book pdf exercises test test-hosted lint bench demo lock

serve: $(READY)
	$(BIN)/slt serve

book: $(READY)
	$(BIN)/slt build

pdf: $(READY)
	$(BIN)/slt build --pdf

exercises: $(READY)
	$(BIN)/slt release

test: lint book
	$(BIN)/slt release --check
	$(BIN)/python -m tests.notebooks.run
	$(BIN)/pytest -q -n auto --dist loadgroup --durations 10

test-hosted: book
	$(BIN)/python -m tests.notebooks.run --hosted

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: $(READY)
	$(BIN)/python -m benchmarks

demo: $(READY)
	$(BIN)/python -m benchmarks.demo

# Needs uv. Keeps the pinned versions that still fit pyproject.toml.
lock:
	uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.15 \
		--no-header --no-annotate -o requirements.txt

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15))' || \
		{ echo "This needs Python 3.15. Name it, as in: make serve PYTHON=python3.15"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -r requirements.txt
	$(BIN)/python -m pip install -q --no-deps -e .
	touch $@
