PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PYTEST := $(BIN)/python -m pytest -n 2 --dist worksteal
# Tests of the rules that are quick even when nothing is compiled.
RULES_TESTS := tests/core/test_bits.py tests/engine/test_rules.py tests/game/test_deal.py \
	tests/game/test_position.py tests/modes/test_rules.py tests/cousins/test_rules.py
# Tests that put moves, reloads and kills through a real server.
PAGE_TESTS := tests/ui/test_panel_internals.py tests/ui/test_server.py tests/ui/test_trials.py \
	tests/ui/test_nothing_is_lost.py tests/ui/board/test_moves_in_browser.py \
	tests/ui/friends/test_friends_in_browser.py tests/ui/coach/test_coach_in_browser.py \
	tests/ui/dashboard/test_browser.py
# Installed with --no-compile, a library gets its bytecode when it is first imported, and most of
# its files never are. Were that not kept, every start would take seconds longer.
unexport PYTHONDONTWRITEBYTECODE
$(VENV)/.play $(VENV)/.lab: PIP_OPTIONS := --no-compile

.PHONY: play test test-all test-slow test-plain test-bounds test-threads test-installs lint docs \
	lab bench

play: $(VENV)/.play
	$(BIN)/cinco play $(ARGS)

test: $(VENV)/.dev
	$(PYTEST) -m "not slow" $(ARGS)

test-all: $(VENV)/.dev
	$(PYTEST) $(ARGS)

test-slow: $(VENV)/.dev
	$(PYTEST) -m slow $(ARGS)

test-plain: $(VENV)/.dev
	NUMBA_DISABLE_JIT=1 $(PYTEST) -m "not slow" $(RULES_TESTS) $(ARGS)

test-bounds: $(VENV)/.dev
	NUMBA_BOUNDSCHECK=1 $(PYTEST) -m "not slow" $(RULES_TESTS) tests/test_pinned.py $(ARGS)

# Needs Python 3.13, as in: make test-threads PYTHON=python3.13 VENV=build/venv-3.13
test-threads: $(VENV)/.threads
	$(PYTEST) -m "not slow" $(PAGE_TESTS) $(ARGS)
	$(PYTEST) -m slow -k kill $(PAGE_TESTS) $(ARGS)

test-installs: $(VENV)/.dev
	$(BIN)/python -m pytest tests/installs.py $(ARGS)

lint: $(VENV)/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run check

docs: $(VENV)/.docs
	$(BIN)/python -m tests.api_reference build/api

lab: $(VENV)/.lab
	$(BIN)/jupyter lab notebooks --LabApp.news_url=None $(ARGS)

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks $(ARGS)

node_modules/.package-lock.json: package-lock.json
	npm ci

# A stamp, since a `venv` that fails half way still leaves its folder behind.
# The empty package.json keeps Node from reading JupyterLab's scripts as modules, as ours would.
$(VENV)/.created:
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Cinco needs Python 3.11 or later. Name one: make PYTHON=python3.12')"
	$(PYTHON) -m venv $(VENV)
	@$(PYTHON) -c "print({})" > $(VENV)/package.json
	touch $@

$(VENV)/.play: pyproject.toml | $(VENV)/.created
	$(BIN)/python -m pip install $(PIP_OPTIONS) -e .
	touch $@

# Bokeh runs callbacks in threads from 3.10 on.
$(VENV)/.threads: pyproject.toml | $(VENV)/.created
	$(BIN)/python -m pip install -e . "bokeh>=3.10" \
		axe-playwright-python hypothesis playwright pytest pytest-timeout pytest-xdist
	touch $@

# One stamp for each extra, so that playing does not install the test tools.
$(VENV)/.%: pyproject.toml | $(VENV)/.created
	$(BIN)/python -m pip install $(PIP_OPTIONS) -e ".[$*]"
	touch $@
