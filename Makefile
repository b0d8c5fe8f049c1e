# A thin front for the CMake presets. PRESET is release, asan or tsan.
PRESET ?= release
JOBS ?= $(shell nproc)
PYTHON ?= python3
FILE ?= examples/five_operators.cc

BUILD := build/$(PRESET)
configure = cmake --preset $(PRESET) --log-level=NOTICE $(CUDA_OPTIONS) $(1)
compile = cmake --build $(BUILD) --parallel $(JOBS) --target $(1)
test = ctest --test-dir $(BUILD) --output-on-failure --no-tests=error $(1)

# Through the environment, so that a path may hold spaces and quotes.
override FOOTHILL_FILE := $(value FILE)
override FOOTHILL_PREFIX := $(value PREFIX)
export FOOTHILL_FILE FOOTHILL_PREFIX
MAKEFLAGS += --no-print-directory

.PHONY: libraries run install tests test test-huge bench lint clean

libraries:
	@$(call configure)
	@$(call compile,opapi acl_op_compiler cuda_back_end)

# Builds FILE as a user would, against an installed toolkit, and runs it with ARGS.
run:
	@test -f "$$FOOTHILL_FILE" || { echo "make run: there is no file $$FOOTHILL_FILE" >&2; exit 2; }
	@$(MAKE) libraries >&2
	@cmake --install $(BUILD) --prefix $(BUILD)/toolkit >/dev/null
	@$(CXX) -O2 $(CXXFLAGS) "$$FOOTHILL_FILE" -o $(BUILD)/program -pthread \
	  -I$(BUILD)/toolkit/include -I$(BUILD)/toolkit/include/aclnn -L$(BUILD)/toolkit/lib64 \
	  -Wl,-rpath,'$$ORIGIN/toolkit/lib64' -lascendcl -lnnopbase -lopapi $(LDFLAGS)
	@$(BUILD)/program $(ARGS)

install:
	@test -n "$$FOOTHILL_PREFIX" || { echo "usage: make install PREFIX=DIR" >&2; exit 2; }
	@$(MAKE) libraries
	@cmake --install $(BUILD) --prefix "$$FOOTHILL_PREFIX"

tests:
	@$(call configure,-DFOOTHILL_TESTS=ON)
	@$(call compile,all)

test: tests
	@$(call test,--label-exclude huge --parallel $(JOBS) $(ARGS))

test-huge: tests
	@$(call test,--label-regex huge $(ARGS))

build/%-venv/ready: %/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --requirement $<
	@touch $@

bench: build/bench-venv/ready
	@$(call configure,-DFOOTHILL_BENCH=ON)
	@$(call compile,calls calls_without_hooks native)
	@build/bench-venv/bin/python bench/run.py --build $(BUILD) --onednn build/deps/onednn/lib $(ARGS)

lint: build/lint-venv/ready
	@$(call configure,-DFOOTHILL_TESTS=ON -DFOOTHILL_BENCH=ON)
	@lint/run $(BUILD) build/lint-venv $(JOBS)

include gpu/targets.mk

clean:
	rm -rf build
