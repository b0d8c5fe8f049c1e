# Compares llama.cpp on Foothill with llama.cpp on its own CPU back end. See docs/llama.md.

LLAMA := build/tests/clients/llama
LLAMA_PACKAGE ?= llama-cpp-python==0.3.38
LLAMA_CMAKE_ARGS := -DGGML_CANN=ON -DSOC_TYPE=Ascend910B3 -DLLAVA_BUILD=OFF \
  '-DCMAKE_PROJECT_llama.cpp_INCLUDE=$(CURDIR)/tests/clients/llama/library_only.cmake'

.PHONY: llama llama-toolkit

llama: llama-toolkit $(LLAMA)-venv/llama-ready $(LLAMA)/models/ready
	@LD_LIBRARY_PATH="$(CURDIR)/$(LLAMA)/toolkit/lib64$${LD_LIBRARY_PATH:+:$$LD_LIBRARY_PATH}" \
	  $(LLAMA)-venv/bin/python tests/clients/llama/compare.py $(LLAMA)/models $(ARGS)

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

$(LLAMA)/models/ready: tests/clients/llama/convert.py $(LLAMA)-venv/ready
	$(LLAMA)-venv/bin/python $< $(@D)
	@touch $@
