set(FOOTHILL_CUDA_ARCHS 80 CACHE STRING
    "GPU architectures, such as 80,90; the last also gets PTX. Empty leaves the CUDA back end out")
option(FOOTHILL_CUDA_LINEINFO "Give the kernels line tables, for compute-sanitizer's reports" OFF)

# The version that libascendcl and the back end compare. It changes with the headers that they share.
file(GLOB_RECURSE shared_headers CONFIGURE_DEPENDS ../base/*.h ../plan/*.h)
list(APPEND shared_headers
  "${PROJECT_SOURCE_DIR}/src/math/opcodes.h" "${CMAKE_CURRENT_SOURCE_DIR}/entry.h")
set(script "${PROJECT_SOURCE_DIR}/cmake/WriteCudaVersion.cmake")
add_custom_command(OUTPUT version.cc DEPENDS ${shared_headers} "${script}" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DHEADERS=${shared_headers}" -DRELEASE=${PROJECT_VERSION}
    -DOUTPUT=version.cc -P "${script}")
add_library(cuda_version OBJECT version.cc)
set_target_properties(cuda_version PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)

# The back end's host code, compiled against the target `runtime`.
function(foothill_cuda_objects name runtime)
  file(GLOB_RECURSE own CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/cuda/*.cc")
  set(shared base/dtype.cc base/view.cc plan/failure.cc plan/iteration_space.cc)
  list(TRANSFORM shared PREPEND "${PROJECT_SOURCE_DIR}/src/")
  add_library(${name} OBJECT ${own} ${shared})
  target_link_libraries(${name} PUBLIC foothill_internal ${runtime} Threads::Threads
    ${CMAKE_DL_LIBS})
endfunction()

# `exports` is a version script, and further arguments are the kernels.
function(foothill_cuda_library name objects exports)
  add_library(${name} SHARED ${ARGN} $<TARGET_OBJECTS:cuda_version>)
  target_link_libraries(${name} PRIVATE ${objects})
  target_link_options(${name} PRIVATE "LINKER:--version-script=${exports}")
endfunction()

# The library if it can be built, and else nothing.
add_custom_target(cuda_back_end)

string(REPLACE "," ";" archs "${FOOTHILL_CUDA_ARCHS}")
if(NOT archs)
  return()
endif()
find_package(CUDAToolkit 12.5 QUIET)
if(NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT TARGET CUDA::cudart_static)
  message(STATUS "Building without the CUDA back end, since there is no nvcc 12.5 or newer")
  return()
endif()

# nvcc is called directly: CMake's CUDA language stops the whole build if the compiler is unusable,
# and knows C++20 only from 3.25.2 on. As on the CPU, only an explicit MulAdd may be fused.
set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${CMAKE_CXX_COMPILER}" -std=c++20 -O2 -DNDEBUG
  -fmad=false --expt-relaxed-constexpr --extended-lambda
  -Xcompiler=-fPIC,-fvisibility=hidden -Xfatbin=-compress-all
  --Werror=cross-execution-space-call
  "-I${PROJECT_SOURCE_DIR}/src" "-I${PROJECT_SOURCE_DIR}/include")
include("${PROJECT_SOURCE_DIR}/cmake/NvccHostFlags.cmake")
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
get_directory_property(definitions COMPILE_DEFINITIONS)
get_directory_property(options COMPILE_OPTIONS)
foothill_nvcc_host_flags(host_flags
  "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}" "${options}" "${definitions}")
list(APPEND nvcc ${host_flags})
set_property(GLOBAL PROPERTY FOOTHILL_NVCC ${nvcc})  # for the test of the compiled code
if(FOOTHILL_CUDA_LINEINFO)
  list(APPEND nvcc -lineinfo)
endif()
foreach(arch IN LISTS archs)
  list(APPEND nvcc -gencode=arch=compute_${arch},code=sm_${arch})
endforeach()
list(GET archs -1 newest)
list(APPEND nvcc -gencode=arch=compute_${newest},code=compute_${newest})

if(NOT FOOTHILL_USABLE_NVCC STREQUAL nvcc)
  file(CONFIGURE OUTPUT probe.cu CONTENT "#include <bit>\n__global__ void Probe() {}\n")
  execute_process(COMMAND ${nvcc} -c probe.cu WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    RESULT_VARIABLE failed ERROR_VARIABLE reason OUTPUT_QUIET)
  if(failed)
    message(WARNING "Building without the CUDA back end, since nvcc fails:\n${reason}")
    return()
  endif()
  set(FOOTHILL_USABLE_NVCC "${nvcc}" CACHE INTERNAL "")
endif()

# Named by architecture, so that an install and a test build do not undo each other's work.
string(REPLACE ";" "_" suffix "${archs}")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cu)
foreach(source IN LISTS sources)
  cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE kernel)
  string(MAKE_C_IDENTIFIER "${kernel}" kernel)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${kernel}.sm_${suffix}.o")
  add_custom_command(OUTPUT "${object}" DEPENDS "${source}" DEPFILE "${object}.d" VERBATIM
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${nvcc} -MD -MF "${object}.d" -c "${source}" -o "${object}")
  list(APPEND objects "${object}")
endforeach()
foothill_cuda_objects(cuda_host CUDA::cudart_static)
# The linter reads these sources as the emulator compiles them.
set_target_properties(cuda_host PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
foothill_cuda_library(foothill_cuda cuda_host "${CMAKE_CURRENT_SOURCE_DIR}/exports.map" ${objects})
add_dependencies(cuda_back_end foothill_cuda)
install(TARGETS foothill_cuda LIBRARY DESTINATION lib64)
