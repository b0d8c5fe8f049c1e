# The Makefile's CUDA settings and targets. docs/cuda.md and docs/testing.md describe them.

# nvcc is slow, so a goal gets no more architectures than it needs.
ifneq ($(PRESET),release)
  CUDA_ARCHS ?=
else ifneq ($(filter gpu-rehearsal,$(MAKECMDGOALS)),)
  CUDA_ARCHS ?=
else ifneq ($(filter gpu-pack,$(MAKECMDGOALS)),)
  CUDA_ARCHS ?= 90
else ifneq ($(filter install package wheel,$(MAKECMDGOALS)),)
  CUDA_ARCHS ?= 80,90
else ifneq ($(filter run,$(MAKECMDGOALS)),)
  CUDA_ARCHS ?= $(if $(filter cuda,$(FOOTHILL_BACKEND)),80)
else
  CUDA_ARCHS ?= 80
endif
export CUDA_ARCHS
EMULATOR ?= $(if $(filter asan,$(PRESET)),ON,OFF)

CUDA_OPTIONS = -DFOOTHILL_CUDA_ARCHS=$(CUDA_ARCHS) -DFOOTHILL_EMULATOR=$(EMULATOR) \
  -DFOOTHILL_CUDA_LINEINFO=$(if $(filter gpu-pack,$(MAKECMDGOALS)),ON,OFF)

.PHONY: emulator gpu-pack gpu-rehearsal

# In a folder of its own, so that it can be built beside any other goal.
emulator:
	@cmake --preset release -B build/emulator --log-level=NOTICE -DFOOTHILL_TESTS=ON \
	  -DFOOTHILL_CUDA_ARCHS=
	@cmake --build build/emulator --parallel $(JOBS) --target emulated

gpu-pack:
	@$(call configure,-DFOOTHILL_TESTS=ON)
	@$(call compile,cuda_back_end gpu_pack_programs)
	@tools/gpu/pack $(BUILD) $(BUILD)/lib64/libfoothill_cuda.so build/gpu-pack

gpu-rehearsal: build/bench-venv/ready
	@$(call configure,-DFOOTHILL_TESTS=ON)
	@$(call compile,emulated gpu_pack_programs)
	@tools/gpu/pack $(BUILD) $(BUILD)/tests/cuda/libemulated.so build/gpu-rehearsal
	@build/bench-venv/bin/python build/gpu-rehearsal/run.py build/gpu-rehearsal/results $(ARGS)
