cmake_minimum_required(VERSION 3.24)
project(foothill VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "AscendCL and its operators for CPUs and NVIDIA GPUs")

option(FOOTHILL_TESTS "Build the tests" OFF)
option(FOOTHILL_EMULATOR "Also test the CUDA back end, in an emulator" OFF)
option(FOOTHILL_BENCH "Build the benchmark's native contestants" OFF)
option(FOOTHILL_PYTHON "Define the Python module, which needs nanobind" OFF)
option(FOOTHILL_WHEEL "Install as a wheel needs it" OFF)
option(FOOTHILL_INSTALL "Define the install rules" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/Dependencies.cmake)

# Unoptimised kernels are a hundred times slower, so only the Debug type gets them.
add_compile_options(-Wall -Wextra -Wshadow $<$<CONFIG:>:-O2>)

# A parent project's fast-math flags would break the error bounds and the special values. On the link
# line they would also flush the whole process's subnormal numbers to zero; -O2 cancels an -Ofast.
add_compile_options(-fno-fast-math)
add_link_options(-fno-fast-math -fno-unsafe-math-optimizations -O2)

# The standard headers take longer to compile and lint than most of our files, so the sources of a
# target are compiled as one. Names in their unnamed namespaces must therefore differ.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The version of Huawei's toolkit that clients are told of.
set(FOOTHILL_CANN_VERSION 9.1.0)
set(FOOTHILL_TORCH_NPU_LIBRARIES acl_tdt_channel aclnn_ops_infer ge_runner graph)

add_subdirectory(src)
include(cmake/Clients.cmake)
if(FOOTHILL_INSTALL)
  include(cmake/Install.cmake)
endif()
if(FOOTHILL_PYTHON)
  add_subdirectory(python)
endif()

if(FOOTHILL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(FOOTHILL_BENCH OR FOOTHILL_TESTS)
  add_subdirectory(bench)
endif()
