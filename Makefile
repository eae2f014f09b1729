PYTHON ?= python3
BIN := .venv/bin
ENGINE := CMakeLists.txt engine/curves/catalogue.json \
	$(shell find engine -name '*.[ch]' -o -path 'engine/codegen/*.py')
C_FILES := $(shell find engine conformance tests -name '*.[ch]')
TIDY := clang-tidy --quiet
CLANG ?= clang
ACTIONLINT ?= actionlint
CLANG_CHECK = $(CLANG) -fsyntax-only -Wall -Wextra -Wshadow -Werror
C_FLAGS := -std=c11 -Iengine/native -Iengine/native/include -DCP_HAVE_ADX
ONE_LANE_SOURCES := $(filter-out engine/native/lanes/% %/trace.c,$(filter engine/%.c,$(C_FILES)))
ONE_LANE_FLAGS = $(C_FLAGS) -DCP_LIMBS=4 \
	-isystem "$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("include"))')"
EIGHT_LANE_FLAGS := $(C_FLAGS) -DCP_LIMBS=5 -DCP_LANES -mavx512f -mavx512dq
# Extra arguments, as in `make test ARGS="-k ladder"` or `make serve ARGS="--port 9000"`.
ARGS ?=

export PATH := $(CURDIR)/$(BIN):$(PATH)
# The tests start hundreds of processes, each of which would otherwise compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install serve test test-slow test-thorough docker-test format clean
.PHONY: lint lint-python lint-c lint-clang lint-workflows

install: .venv/test-tools

serve: .venv/built
	$(BIN)/curveproof serve $(ARGS)

test: install
	$(BIN)/pytest -n auto -m 'not (slow or thorough or docker)' $(ARGS)

test-slow: install
	$(BIN)/pytest -n auto --dist loadgroup -m 'slow and not thorough' $(ARGS)

test-thorough: install
	$(BIN)/pytest -n auto --dist loadgroup -m thorough $(ARGS)

docker-test: install
	$(BIN)/pytest -m docker $(ARGS)

# The parts are independent, so `make -j lint` runs them side by side.
lint: lint-python lint-c

lint-python: install .venv/linters build/links
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=build/links $(BIN)/lint-imports --no-cache

lint-c: .venv/tools
	clang-format --dry-run --Werror $(C_FILES)
	$(TIDY) $(ONE_LANE_SOURCES) -- $(ONE_LANE_FLAGS)
	$(TIDY) engine/native/lanes/routines.c -- $(EIGHT_LANE_FLAGS)
	$(TIDY) engine/native/trace.c -- $(C_FLAGS)

# The warnings of another compiler, as in `make lint-clang CLANG=clang-23`. Nothing is built.
lint-clang: .venv/tools
	$(CLANG_CHECK) $(ONE_LANE_SOURCES) $(ONE_LANE_FLAGS)
	$(CLANG_CHECK) engine/native/lanes/routines.c $(EIGHT_LANE_FLAGS) -Wno-unused-function
	$(CLANG_CHECK) engine/native/trace.c $(C_FLAGS) -Wno-unused-function

# The workflows, the action and the manual's examples, as in `make lint-workflows ACTIONLINT=...`.
lint-workflows: install
	$(BIN)/python -m tests.workflows $(ACTIONLINT)

format: .venv/linters
	$(BIN)/ruff format .
	clang-format -i $(C_FILES)
	$(BIN)/ruff check --fix .

clean:
	rm -rf .venv build dist

.venv/tools:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet 'scikit-build-core>=1.0,<2' cmake ninja
	touch $@

INSTALL_EDITABLE = $(BIN)/pip install --quiet --no-build-isolation \
	--config-settings build-dir=build/engine \
	--config-settings cmake.define.CMAKE_COMPILE_WARNING_AS_ERROR=$(if $(CI),ON,OFF) --editable

.venv/built: .venv/tools pyproject.toml $(ENGINE)
	$(INSTALL_EDITABLE) .
	touch $@

# The engine is not compiled again here: its build folder is kept.
.venv/test-tools: .venv/built
	$(INSTALL_EDITABLE) '.[test]'
	$(BIN)/pip install --quiet --only-binary coincurve 'coincurve>=20' 2>/dev/null \
		|| echo "coincurve cannot be installed on this Python, so its tests will skip."
	touch $@

.venv/linters: .venv/test-tools
	$(BIN)/pip install --quiet import-linter mypy ruff
	touch $@

# The installed layout, for tools that read source and do not import it.
build/links:
	mkdir -p $@/curveproof
	ln -s $(addprefix ../../../,engine vectors conformance service) $@/curveproof/

# Pins the dependencies of the image.
.PHONY: lock
lock: .venv/tools
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --no-header --no-annotate --upgrade --python-version 3.11 \
		--extra adapters pyproject.toml --output-file docker/requirements.lock

# Runs the real libraries again, or those in ARGS: writes their baselines, and prints the tables of
# docs/adapters.md.
.PHONY: baselines
baselines: install
	$(BIN)/python -m tests.conformance.real_libraries $(ARGS)
