# The first Python on PATH that DAnCE supports. Choose another with: make setup PYTHON=...
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(not (3, 11, 4) <= sys.version_info < (3, 14))' 2>/dev/null \
	&& echo $$python && break; done)
BIN := .venv/bin
DEVICE ?= cuda
RUN_ARCHIVE := seed-13/training/model.tar.gz
RECOVER = $(if $(wildcard $(@D)/config.json),--recover)

.PHONY: setup demo test quick lint lint-page docs lock test-newest light check-light check-gpu results models

setup: .venv/ready

.venv/ready: setup.py constraints.txt dance_plugins/cli/setup.py
	@test -n "$(PYTHON)" || { echo "DAnCE needs Python 3.11.4 to 3.13. Install one, then run: make setup PYTHON=/path/to/python"; exit 1; }
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv || { echo "On Debian or Ubuntu, run: sudo apt install python3-venv"; exit 1; }
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	$(BIN)/dance setup
	@touch $@

demo: export DANCE_DATASET = sample
demo: setup
	$(BIN)/allennlp train training_configs/dance_ga.jsonnet -s runs/demo --force
	@echo "\nScores on the sample. They show that the pipeline works, and are not results:"
	$(BIN)/allennlp evaluate runs/demo/model.tar.gz sample/test
	@$(BIN)/python examples/predict.py runs/demo/model.tar.gz
	@echo "\nAdvice on examples/essay.txt, from the model that comes with DAnCE:\n"
	$(BIN)/dance suggest examples/essay.txt

test: setup
	$(BIN)/pytest --numprocesses 2 --dist loadfile

quick: setup
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m 'not slow and not network'

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-page: node_modules/.package-lock.json
	npm run --silent lint

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

# The searchable site, in build/site. It fails on a broken link or an undocumented argument.
docs: setup
	$(BIN)/python -m mkdocs build

# Needs uv. Versions that are pinned already stay, unless you add: make lock UPGRADE=--upgrade
lock:
	uv pip compile setup.py --extra dev --universal --python-version 3.11.4 --no-header \
		--no-annotate --no-strip-markers --quiet --output-file constraints.txt $(UPGRADE)

# The newest versions that setup.py allows, in an environment of their own.
test-newest:
	$(PYTHON) -m venv --clear build/newest
	build/newest/bin/pip install --editable '.[dev]'
	build/newest/bin/dance setup
	build/newest/bin/pytest --numprocesses 2 --dist loadfile

# The last commit, installed without PyTorch. It must give the same advice as the full installation.
light: build/light/ready

build/light/ready: $(wildcard .git/logs/HEAD)
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --constraint constraints.txt 'git+file://$(CURDIR)'
	cd $(@D) && bin/dance setup --no-training
	@touch $@

check-light: light setup
	! build/light/bin/python -c 'import torch' 2>/dev/null
	cd build/light && DANCE_CACHE_DIR=cache bin/dance suggest --json < ../../examples/essay.txt > advice.json
	$(BIN)/dance suggest --json < examples/essay.txt | cmp - build/light/advice.json
	grep --quiet rewrite build/light/advice.json

# It needs no network, so it does not run `setup`. Without .venv, it uses the Python on PATH.
check-gpu:
	$(if $(wildcard $(BIN)/python),$(BIN)/python,python3) -m benchmarks.devices --device $(DEVICE)

# The tables of docs/tables.md, from the scores that are committed.
results: setup
	$(BIN)/dance report research/scores/papers --published research/published.json \
		--compare dance_ga dissent --compare dance_fa dissent --compare dance_fa dance_ga \
		--compare dance_ga dance_ga_no_gcn --compare dance_ga dance_ga_undirected \
		--compare dance_ga dance_ga_random_anchor --compare dance_ga bilstm_max \
		--compare decomposable_attention word_pairs --compare decomposable_attention word_pairs-500 \
		--compare dance_ga cnn --compare dance_ga tree_lstm --compare tree_attention tree_lstm \
		--compare dance_ga_transformer-projected pooled_transformer-projected \
		--compare dance_ga-distilled dance_ga --compare dance_ga-distilled ngrams-distilled \
		--compare dance_ga-pretrained dance_ga --compare dance_ga-pretrained-distilled dance_ga-distilled \
		--compare dance_ga-taught dance_ga-distilled --compare dance_ga-augmented-wide dance_ga-taught \
		--compare decomposable_attention-taught decomposable_attention --compare modernbert_large modernbert \
		--insert docs/tables.md

# The models that come with DAnCE; see docs/model-card.md. A finished step is not run again.
models: setup $(patsubst %,runs/%/model.tar.gz,tagger_second_round annotator annotator_fast)
	$(BIN)/python -m research.recipes.advice_corpus
	$(BIN)/dance experiment research/advice.jsonnet --validation-only
	$(BIN)/dance experiment research/papers.jsonnet --only wikipedia20/modernbert wikipedia20/modernbert_large books8/modernbert --validation-only
	$(BIN)/dance experiment research/small_model.jsonnet --only books8_extended/dance_ga --validation-only
	$(BIN)/dance experiment research/small_model.jsonnet --only books5/dance_ga-pretrained-distilled --validation-only
	$(BIN)/python -m research.recipes.ship \
		clauses=runs/advice/advice_clauses/modernbert/$(RUN_ARCHIVE) \
		clauses_large=runs/advice/advice_clauses/modernbert_large/$(RUN_ARCHIVE) \
		sentences=runs/papers/wikipedia20/modernbert/$(RUN_ARCHIVE) \
		sentences_large=runs/papers/wikipedia20/modernbert_large/$(RUN_ARCHIVE) \
		dance_ga=runs/small_model/books5/dance_ga-pretrained-distilled/$(RUN_ARCHIVE) \
		tagger=runs/tagger_second_round/model.tar.gz \
		$(foreach name,annotator annotator_fast annotator_accurate,$(name)=runs/$(name)/model.tar.gz)
	$(BIN)/python -m dance_plugins.export.release
	$(BIN)/python -m research.recipes.link_biases
	$(BIN)/python -m research.recipes.annotator_thresholds
	$(BIN)/python -m research.recipes.decision
	$(BIN)/python -m research.recipes.thresholds

corpora/unannotated.txt: | setup
	$(BIN)/python -m research.recipes.text_corpora

runs/tagger_second_round/model.tar.gz: runs/tagger/model.tar.gz
runs/tagger/model.tar.gz: runs/tagger_large/model.tar.gz
runs/annotator/model.tar.gz runs/annotator_fast/model.tar.gz: runs/annotator_accurate/model.tar.gz
runs/%/model.tar.gz: corpora/unannotated.txt
	DANCE_DATASET=corpora/tagger $(BIN)/allennlp train research/recipes/$*.jsonnet -s $(@D) $(RECOVER)
