# The first Python on PATH that DAnCE supports. Choose another with: make setup PYTHON=...
PYTHON ?= $(shell for python in python3 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(not (3, 11, 4) <= sys.version_info < (3, 13))' 2>/dev/null \
	&& echo $$python && break; done)
BIN := .venv/bin

.PHONY: setup demo test lint corpora models

setup: .venv/ready

.venv/ready: setup.py dance_plugins/cli/setup.py
	@test -n "$(PYTHON)" || { echo "DAnCE needs Python 3.11.4 to 3.12. Install one, then run: make setup PYTHON=/path/to/python"; exit 1; }
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv || { echo "On Debian or Ubuntu, run: sudo apt install python3-venv"; exit 1; }
	$(BIN)/pip install --editable '.[dev]'
	$(BIN)/dance setup
	@touch $@

demo: export DANCE_DATASET = sample
demo: export ALLENNLP_LOG_LEVEL = WARNING
demo: setup
	$(BIN)/allennlp train training_configs/dance_ga.jsonnet -s runs/demo --force
	$(BIN)/allennlp evaluate runs/demo/model.tar.gz sample/test --output-file runs/demo/test.json
	@echo "\nScores on the sample. They show that the pipeline works, and are not results:"
	@cat runs/demo/test.json
	@echo "\n"
	@$(BIN)/python examples/predict.py runs/demo/model.tar.gz
	@echo "\nAdvice on examples/essay.txt, from the model that comes with DAnCE:\n"
	$(BIN)/dance suggest examples/essay.txt

test: setup
	$(BIN)/pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# These need novels/ and wikipedia/ in DANCE_DATA_DIR; see docs/results.md and docs/model-card.md.
DATA = "$${DANCE_DATA_DIR:?set it to a folder with novels/ and wikipedia/}"
SHARES := --validation-share 0.1 --test-share 0.2

corpora: corpora/novels5/test.jsonl corpora/novels8/test.jsonl corpora/wikipedia/test.jsonl

corpora/novels%/test.jsonl: | setup
	$(BIN)/dance mine clauses $(DATA)/novels --out $(@D) --simple --connectives books$* $(SHARES)

corpora/wikipedia/test.jsonl: | setup
	$(BIN)/dance mine sentences $(DATA)/wikipedia --out $(@D) --balance 500 $(SHARES)

corpora/advice_sentences/test.jsonl: corpora/novels8/test.jsonl corpora/wikipedia/test.jsonl
	$(BIN)/python -m research.recipes.advice_corpora

models: corpora corpora/advice_sentences/test.jsonl
	$(BIN)/dance experiment research/advice.jsonnet
	$(BIN)/dance experiment research/papers.jsonnet --only novels5/dance_ga/seed-13
	$(BIN)/python -m research.recipes.ship
