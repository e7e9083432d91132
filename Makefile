# Each target installs what it needs into a virtual environment. CONTRIBUTING.md describes them.

PYTHON ?= python3
VENV ?= .venv
# Or mamba, or conda.
CONDA ?= micromamba
# More arguments for pytest or for the benchmarks.
ARGS ?=

BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/pytest -n auto --dist worksteal
# Named after the interpreter, so that another PYTHON starts the environment afresh.
CREATED := $(VENV)/.python-$(shell $(PYTHON) -c 'import platform; print(platform.python_version())')
# Each dependency, at the least version that it may have.
OLDEST := $(shell sed -nE 's/^ +"([a-z0-9-]+)>=([0-9.]+)".*/\1==\2/p' pyproject.toml)
# The servers that come from conda-forge.
ENGINES := .engines/mysql .engines/trino
# The tests of what sql/ computes.
MATHEMATICS := tests/model tests/evaluate tests/search tests/update/test_equals_training.py \
	tests/portability/test_export.py tests/scorecard/test_fit.py

# Containers often set it, and each process that a test starts would then compile nbsql again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-servers test-all test-oldest test-fast-off lint bench standalone clean
.NOTPARALLEL:

demo: export NBSQL_DB := build/demo/cars.duckdb
demo: export NBSQL_MODEL := car
demo: $(VENV)/.has-nbsql
	@rm -rf build/demo && mkdir -p build/demo
	$(BIN)/nbsql train data/car.csv --target class
	$(BIN)/nbsql validate data/car.csv --target class --folds 10
	$(BIN)/nbsql predict data/car.csv --out build/demo/scores.csv
	@head -n 4 build/demo/scores.csv
	$(BIN)/nbsql explain --set buying=low --set maint=med --set doors=4 --set persons=4 \
		--set lug_boot=big --set safety=high

test: $(VENV)/.has-test
	$(PYTEST) $(ARGS)

# Exactly the tests that `make test` leaves out.
test-servers: $(VENV)/.has-test-all $(ENGINES)
	$(PYTEST) --all-engines -m all_engines $(ARGS)

test-all: $(VENV)/.has-test-all $(ENGINES)
	$(PYTEST) --all-engines $(ARGS)

test-fast-off: $(VENV)/.has-test
	$(PYTEST) --fast-off $(MATHEMATICS) $(ARGS)

test-oldest:
	$(MAKE) test VENV=$(VENV)-oldest PINS="$(OLDEST)"

# mypy reads the types of psycopg, which is an extra.
lint: $(VENV)/.has-lint $(VENV)/.has-postgresql
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict nbsql
	$(BIN)/lint-imports

bench: $(VENV)/.has-$(if $(SPLITS),accuracy,$(if $(filter all postgresql% fast-paths% spark% standalone% warehouses%,$(SUITES)),test-all,test)) \
		$(if $(filter all warehouses%,$(SUITES)),.engines/mysql)
	$(BIN)/python -m benchmarks $(SUITES) $(if $(SMS),--sms "$(SMS)") \
		$(if $(SPLITS),--splits "$(SPLITS)") $(ARGS)

standalone: $(VENV)/.has-nbsql
	$(BIN)/python -m nbsql.compiler.standalone

clean:
	rm -rf .venv .venv-* .engines build dist benchmarks/.cache

.engines/mysql:
	$(CONDA) create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge mysql-server=9.6

.engines/trino:
	$(CONDA) create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge trino-server=434

$(CREATED):
	$(PYTHON) -m venv --clear $(VENV)
	@touch $@

$(VENV)/.has-nbsql: $(CREATED) pyproject.toml
	$(PIP) --editable . $(PINS)
	@touch $@

$(VENV)/.has-%: $(CREATED) pyproject.toml
	$(PIP) --editable ".[$*]" $(PINS)
	@touch $@
