PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-all docs quick sweep lab bench browsers notebooks test-oldest

demo: .venv/has-parquet .venv/has-browser
	$(BIN)/yacht-sim survival --plot survival.png
	$(BIN)/yacht-sim page --source default --out yacht.html
	$(BIN)/yacht-sim compare
	$(BIN)/yacht-sim advise 33456
	@echo
	@echo "The chart is in survival.png, and the phone page is yacht.html."
	@echo "Next, type 'source .venv/bin/activate', and follow docs/tutorial.md."

test: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto --dist worksteal -m "not long"

test-all: test docs
	$(BIN)/pytest -n auto --dist worksteal -m long

docs: .venv/has-docs
	$(BIN)/python docs/site/build.py

quick: .venv/has-dev
	$(BIN)/pytest -n auto --dist worksteal -m "not slow and not long"

sweep: .venv/has-dev
	$(BIN)/pytest -n auto --dist worksteal --sweep

# From the top folder, so that the notebooks' links reach the manual.
lab: .venv/has-lab
	$(BIN)/jupyter lab --LabApp.default_url=/lab/tree/notebooks

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

# One whole run on the phone page in Firefox and in WebKit. Debian has all that it needs, in
# firefox-esr, webkit2gtk-driver and xvfb.
browsers: .venv/has-dev
	xvfb-run --auto-servernum $(BIN)/python tests/other_browsers.py build

# Runs the notebooks again and stores their outputs.
notebooks: .venv/has-dev
	YACHT_SIM_QUIET=1 YACHT_SIM_SOURCE=default $(BIN)/python tests/system/notebook_runner.py notebooks/*.ipynb

# The tests on the lowest version of each dependency that pyproject.toml allows.
test-oldest: .venv/has-dev
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/oldest
	$(BIN)/uv pip install --quiet --python build/oldest --resolution lowest-direct -e ".[test]"
	build/oldest/bin/python -m pytest --ignore tests/system/test_packaging.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
