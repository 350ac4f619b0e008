PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench pictures

run: .venv/requirements.txt
	$(BIN)/streamlit run app.py $(FLAGS)

test: .venv/requirements-test.txt
	$(BIN)/pytest

lint: .venv/requirements-test.txt
	$(BIN)/ruff check .
	$(BIN)/mypy

bench: .venv/requirements-bench.txt
	$(BIN)/python -m tests.benchmarks $(FLAGS)

pictures: .venv/requirements-test.txt
	$(BIN)/python -m tests.browser.pictures

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# A copy of each list marks it as installed.
.venv/%.txt: %.txt requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -r $<
	cp $< $@
