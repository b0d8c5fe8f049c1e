# The Makefile's CUDA settings and targets. docs/cuda.md describes them.

# nvcc is slow, so a goal gets no more architectures than it needs.
ifneq ($(PRESET),release)
  CUDA_ARCHS ?=
else ifneq ($(filter install package wheel gpu-pack,$(MAKECMDGOALS)),)
  CUDA_ARCHS ?= 80,90
else ifneq ($(filter run,$(MAKECMDGOALS)),)
  CUDA_ARCHS ?= $(if $(filter cuda,$(FOOTHILL_BACKEND)),80)
else
  CUDA_ARCHS ?= 80
endif
export CUDA_ARCHS
EMULATOR ?= $(if $(filter asan,$(PRESET)),ON,OFF)

CUDA_OPTIONS = -DFOOTHILL_CUDA_ARCHS=$(CUDA_ARCHS) -DFOOTHILL_EMULATOR=$(EMULATOR)

.PHONY: gpu-pack

gpu-pack:
	@$(call configure,-DFOOTHILL_TESTS=ON)
	@$(call compile,cuda_back_end ops_test ops_huge_test runtime_test)
	@gpu/pack $(BUILD) build/gpu-pack
