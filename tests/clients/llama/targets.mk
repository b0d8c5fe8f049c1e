# Compares llama.cpp on Foothill with llama.cpp on its own CPU back end. See docs/llama.md.

LLAMA := build/tests/clients/llama
MODEL ?= HuggingFaceTB/SmolLM2-135M-Instruct
# Through the environment, so that a folder's path may hold spaces and quotes.
override FOOTHILL_MODEL := $(value MODEL)
export FOOTHILL_MODEL
LLAMA_PACKAGE ?= llama-cpp-python==0.3.38
LLAMA_CMAKE_ARGS := -DGGML_CANN=ON -DSOC_TYPE=Ascend910B3 -DLLAVA_BUILD=OFF \
  '-DCMAKE_PROJECT_llama.cpp_INCLUDE=$(CURDIR)/tests/clients/llama/library_only.cmake'

.PHONY: llama llama-model llama-toolkit

# The model comes first, so that a wrong name is found before the long builds.
llama: llama-model llama-toolkit $(LLAMA)-venv/llama-ready
	@LD_LIBRARY_PATH="$(CURDIR)/$(LLAMA)/toolkit/lib64$${LD_LIBRARY_PATH:+:$$LD_LIBRARY_PATH}" \
	  $(LLAMA)-venv/bin/python tests/clients/llama/compare.py $(LLAMA)/model $(ARGS)

llama-model: $(LLAMA)-venv/ready
	@$(LLAMA)-venv/bin/python tests/clients/llama/convert.py "$$FOOTHILL_MODEL" $(LLAMA)/model

llama-toolkit: libraries
	@cmake --install $(BUILD) --prefix $(LLAMA)/toolkit >/dev/null

# Without the cache, which may hold a wheel that was built for another back end. The package installs
# its CANN library apart from the libraries that need it.
$(LLAMA)-venv/llama-ready: $(LLAMA)-venv/ready | llama-toolkit
	ASCEND_TOOLKIT_HOME="$(CURDIR)/$(LLAMA)/toolkit" CMAKE_ARGS="$(LLAMA_CMAKE_ARGS)" \
	  CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) $(@D)/bin/pip install --no-cache-dir \
	  --no-binary llama-cpp-python '$(LLAMA_PACKAGE)'
	cd $(@D)/lib/python3*/site-packages && cp lib*/libggml-cann.so* llama_cpp/lib
	@touch $@
