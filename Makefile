# A thin front for the CMake presets. PRESET is release, asan, tsan or arm.
PRESET ?= release
JOBS ?= $(shell nproc)
PYTHON ?= python3
# The first release that skips the system's headers, which halves its time.
CLANG_TIDY ?= clang-tidy-22
TARGETS ?= all
FILE ?= examples/five_operators.cc

BUILD := build/$(PRESET)
configure = cmake --preset $(PRESET) --log-level=NOTICE $(CUDA_OPTIONS) $(OPTIONS) $(1)
compile = cmake --build $(BUILD) --parallel $(JOBS) --target $(1)
test = ctest --test-dir $(BUILD) --output-on-failure --no-tests=error $(1)

# Through the environment, so that a path may hold spaces and quotes.
override FOOTHILL_FILE := $(value FILE)
override FOOTHILL_PREFIX := $(value PREFIX)
export FOOTHILL_FILE FOOTHILL_PREFIX
MAKEFLAGS += --no-print-directory

.PHONY: libraries run install package wheel tests test test-huge test-arm test-python \
  beside-torch test-torch opinfo bench lint clean

libraries:
	@$(call configure)
	@$(call compile,opapi acl_op_compiler hccl hcomm torch_npu_libraries ascend_hal npu-smi \
	  cuda_back_end)

# Builds FILE as a user would, against an installed toolkit, and runs it with ARGS.
run:
	@test -f "$$FOOTHILL_FILE" || { echo "make run: there is no file $$FOOTHILL_FILE" >&2; exit 2; }
	@$(MAKE) libraries >&2
	@cmake --install $(BUILD) --prefix $(BUILD)/toolkit >/dev/null
	@$(CXX) -O2 $(CXXFLAGS) "$$FOOTHILL_FILE" -o $(BUILD)/program -pthread \
	  -I$(BUILD)/toolkit/include -I$(BUILD)/toolkit/include/aclnn -L$(BUILD)/toolkit/lib64 \
	  -Wl,-rpath,'$$ORIGIN/toolkit/lib64' -lascendcl -lnnopbase -lopapi -lhccl $(LDFLAGS)
	@$(BUILD)/program $(ARGS)

install:
	@test -n "$$FOOTHILL_PREFIX" || { echo "usage: make install PREFIX=DIR" >&2; exit 2; }
	@$(MAKE) libraries
	@cmake --install $(BUILD) --prefix "$$FOOTHILL_PREFIX"

package: libraries
	@cpack --config $(BUILD)/CPackConfig.cmake -B dist
	@rm -r dist/_CPack_Packages

# auditwheel names the systems that the wheel runs on.
wheel: build/python-venv/ready
	@rm -rf build/wheel/out dist/*.whl
	@CMAKE_GENERATOR="Unix Makefiles" CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) \
	  build/python-venv/bin/python -m build --wheel --outdir build/wheel/out \
	  -Cbuild-dir=build/wheel -Ccmake.define.FOOTHILL_DOWNLOAD_GLOO=ON \
	  -Ccmake.define.FOOTHILL_DEPS_DIR="$(CURDIR)/build/deps"
	@PATH="$(CURDIR)/build/python-venv/bin:$$PATH" auditwheel repair -w dist build/wheel/out/*.whl

tests:
	@$(call configure,-DFOOTHILL_TESTS=ON)
	@$(call compile,$(TARGETS))

test: tests
	@$(call test,--label-exclude huge --parallel $(JOBS) $(ARGS))

test-huge: tests
	@$(call test,--label-regex huge $(ARGS))

test-arm:
	@$(MAKE) test PRESET=arm CUDA_ARCHS=
	@cmake --build build/arm --target kernel_with_sve_flags

test-python: wheel build/tests/python-venv/ready
	@build/tests/python-venv/bin/pip install --quiet --force-reinstall --no-deps dist/*.whl
	@build/tests/python-venv/bin/pytest tests/python $(ARGS)

TORCH_BIN := build/tests/torch-venv/bin

beside-torch: wheel build/tests/torch-venv/ready
	@$(TORCH_BIN)/pip install --quiet --force-reinstall --no-deps dist/*.whl
	@$(TORCH_BIN)/pip install --quiet dist/*.whl

# In strict mode, so that a report from any test fails the run.
test-torch: beside-torch emulator
	@FOOTHILL_TEST_EMULATOR="$(CURDIR)/build/emulator/tests/cuda/libemulated.so" \
	  $(TORCH_BIN)/foothill run --strict $(TORCH_BIN)/pytest tests/torch $(ARGS)

opinfo: beside-torch
	@$(TORCH_BIN)/foothill run tests/torch/opinfo/run.py $(ARGS)

build/%-venv/ready: %/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --no-compile --requirement $<
	@touch $@

bench: build/bench-venv/ready
	@$(call configure,-DFOOTHILL_BENCH=ON)
	@$(call compile,ascendcl caller $(if $(findstring --base,$(ARGS)),,without_hooks native checked) \
	  $(if $(findstring --device,$(ARGS)),cuda_back_end))
	@$(if $(findstring --base,$(ARGS))$(findstring --device,$(ARGS)),,\
	  $(MAKE) install PREFIX=$(BUILD)/toolkit >/dev/null)
	@build/bench-venv/bin/python bench/run.py --build $(BUILD) --onednn build/deps/onednn/lib $(ARGS)

lint: build/tools/lint-venv/ready
	@$(call configure,-DFOOTHILL_TESTS=ON -DFOOTHILL_BENCH=ON -DFOOTHILL_PYTHON=ON \
	  -DPython_EXECUTABLE="$(CURDIR)/build/tools/lint-venv/bin/python")
	@tools/lint/run $(BUILD) build/tools/lint-venv $(JOBS) $(CLANG_TIDY)

include tools/gpu/targets.mk
include tests/clients/llama/targets.mk

clean:
	rm -rf build
