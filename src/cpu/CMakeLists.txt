# The presets leave out the sanitizers' checks that keep every vector out of registers, with which
# the kernels take many minutes to compile.
set(FOOTHILL_KERNEL_FLAGS "" CACHE STRING "Further compiler flags for the vector kernels")

set(FOOTHILL_ONLY_ISA "" CACHE STRING
    "Compile the kernels for just this instruction set, which is then used unchecked")

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  simd/*.cc steps/*kernels.cc)

set(kernel_definitions HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES HWY_IS_DEBUG_BUILD=0)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The kernels keep vectors in arrays, which SVE's cannot be, so Arm gets NEON whatever its -mcpu.
  # Highway's target attributes would then differ from that option, which stops GCC from inlining.
  list(APPEND kernel_definitions HWY_DISABLED_TARGETS=HWY_ALL_SVE HWY_DISABLE_ATTR)
endif()

# Compiles every kernel for one instruction set, into the namespace foothill::cpu::<isa>.
#
# An inline function from outside that namespace may be emitted once for each set, and the linker
# keeps the first copy. So the objects go last on the link line, lowest set first.
function(foothill_kernels isa)
  if(FOOTHILL_ONLY_ISA STREQUAL isa)
    target_compile_definitions(ascendcl PRIVATE FOOTHILL_ONLY_ISA=${isa})
  elseif(FOOTHILL_ONLY_ISA)
    return()
  endif()
  add_library(kernels_${isa} OBJECT ${kernel_sources})
  foothill_unite_folders(kernels_${isa})
  target_link_libraries(kernels_${isa} PRIVATE foothill_internal foothill_highway)
  target_compile_options(kernels_${isa} PRIVATE ${ARGN} ${FOOTHILL_KERNEL_FLAGS})
  target_compile_definitions(kernels_${isa} PRIVATE FOOTHILL_ISA=${isa} ${kernel_definitions})
  target_link_libraries(ascendcl PRIVATE $<TARGET_OBJECTS:kernels_${isa}>)
  add_dependencies(ascendcl kernels_${isa})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  foothill_kernels(baseline -march=x86-64)
  foothill_kernels(avx2 -march=x86-64-v3 -mtune=haswell)
  foothill_kernels(avx512 -march=x86-64-v4 -mtune=icelake-server -mprefer-vector-width=512)
else()
  foothill_kernels(baseline)
endif()

# `make test-arm` compiles this one kernel as -mcpu=native would on a server with SVE.
if(FOOTHILL_TESTS AND CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_library(kernel_with_sve_flags OBJECT EXCLUDE_FROM_ALL steps/random/kernels.cc)
  target_link_libraries(kernel_with_sve_flags PRIVATE foothill_internal foothill_highway)
  target_compile_options(kernel_with_sve_flags PRIVATE -mcpu=neoverse-v1)
  target_compile_definitions(kernel_with_sve_flags PRIVATE FOOTHILL_ISA=baseline ${kernel_definitions})
  set_target_properties(kernel_with_sve_flags PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
