# The presets leave out the sanitizers' checks that keep every vector out of registers, with which
# the kernels take many minutes to compile.
set(FOOTHILL_KERNEL_FLAGS "" CACHE STRING "Further compiler flags for the vector kernels")

set(FOOTHILL_ONLY_ISA "" CACHE STRING
    "Compile the kernels for just this instruction set, which is then used unchecked")

file(GLOB kernel_sources CONFIGURE_DEPENDS *.cc)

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
  target_link_libraries(kernels_${isa} PRIVATE foothill_internal foothill_highway)
  target_compile_options(kernels_${isa} PRIVATE ${ARGN} ${FOOTHILL_KERNEL_FLAGS})
  target_compile_definitions(kernels_${isa} PRIVATE
    FOOTHILL_ISA=${isa} HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES HWY_IS_DEBUG_BUILD=0)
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
