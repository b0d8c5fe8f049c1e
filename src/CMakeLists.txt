set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib64")
set(CMAKE_INSTALL_RPATH "$ORIGIN")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

add_library(foothill_internal INTERFACE)
target_include_directories(foothill_internal INTERFACE . "${PROJECT_SOURCE_DIR}/include")
# The error bounds count roundings, so only an explicit MulAdd may be fused.
target_compile_options(foothill_internal INTERFACE -ffp-contract=off -fno-math-errno)

# The flags of the library's code that is no kernel.
add_library(foothill_scalar INTERFACE)
target_link_libraries(foothill_scalar INTERFACE foothill_internal)
# GCC takes the alternatives that a std::variant does not hold for uninitialised.
target_compile_options(foothill_scalar INTERFACE
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# With its generic tuning, GCC clears and copies structs with string instructions. They are slow to
# start, and take a tenth of a small call's time.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(foothill_scalar INTERFACE -mtune=znver2)
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cc)
list(FILTER core_sources EXCLUDE REGEX "^cuda/|^gloo/|^ops/|^torch_npu/|^cpu/simd/|^cpu/eigen/|kernels.cc$")

# Makes one translation unit of the target's sources in each folder. Even an empty unit of kernels
# takes seconds to compile, so the folders of the CPU's steps share five units.
function(foothill_unite_folders target)
  set(map map)
  set(movement bag|compact|copy|fill|gather|grid_sample|iota|literal|number_runs|resample|rope|triangle)
  set(matmul
    attention|convolution|factorize|fourier|matmul|quantized_matmul|recurrent|triangular_solve)
  set(reduction cross_entropy|normalize|pool|reduce|scan|search|sort)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    foreach(unit map movement matmul reduction)
      string(REGEX REPLACE "steps/(${${unit}})$" ${unit} folder "${folder}")
    endforeach()
    string(REGEX REPLACE "/lower$" "" folder "${folder}")
    string(REGEX REPLACE "steps/.*|simd" other_steps folder "${folder}")
    string(MAKE_C_IDENTIFIER "in/${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()

# libascendcl holds all the code, and so the one copy of global state. -z nodelete keeps it loaded
# after a dlclose, because its threads may still be running.
add_library(ascendcl SHARED ${core_sources})
foreach(folder include include/aclnn)
  target_include_directories(ascendcl INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}>" $<INSTALL_INTERFACE:${folder}>)
endforeach()
target_link_libraries(ascendcl PRIVATE
  foothill_scalar foothill_backtrace foothill_json Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(ascendcl PRIVATE -fopenmp-simd)  # the pragma alone, without the library
target_link_options(ascendcl PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:-z,nodelete
  LINKER:-Bsymbolic-functions)
set_property(TARGET ascendcl PROPERTY LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

foothill_unite_folders(ascendcl)
target_compile_definitions(ascendcl PRIVATE FOOTHILL_VERSION="${PROJECT_VERSION}"
  FOOTHILL_CANN_VERSION="${FOOTHILL_CANN_VERSION}")

# What uses Eigen is slow to compile. It is therefore one unit for all instruction sets, which
# includes no header of the plans. Our own kernels do its products, so it needs no vector code.
file(GLOB eigen_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" cpu/eigen/*.cc)
add_library(eigen_routines OBJECT ${eigen_sources})
foothill_unite_folders(eigen_routines)
target_link_libraries(eigen_routines PRIVATE foothill_internal foothill_eigen)
target_compile_definitions(eigen_routines PRIVATE EIGEN_DONT_VECTORIZE EIGEN_NO_DEBUG)
target_compile_options(eigen_routines PRIVATE ${FOOTHILL_KERNEL_FLAGS}
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
target_link_libraries(ascendcl PRIVATE $<TARGET_OBJECTS:eigen_routines>)
add_dependencies(ascendcl eigen_routines)

add_subdirectory(ops)
add_subdirectory(cpu)
add_subdirectory(cuda)
target_link_libraries(ascendcl PRIVATE $<TARGET_OBJECTS:cuda_version>)
add_dependencies(ascendcl cuda_version)
add_subdirectory(gloo)

# The other libraries of a toolkit are empty. Linking or opening one brings in libascendcl, and
# dlsym on its handle finds every symbol there.
function(foothill_front_library name needs)
  file(CONFIGURE OUTPUT front.c CONTENT "typedef int foothill_front_library;\n")
  add_library(${name} SHARED "${CMAKE_CURRENT_BINARY_DIR}/front.c")
  target_link_libraries(${name} PUBLIC ${needs})
  target_link_options(${name} PRIVATE LINKER:--no-as-needed)
endfunction()
foothill_front_library(nnopbase ascendcl)
foothill_front_library(opapi nnopbase)
foothill_front_library(acl_op_compiler ascendcl)
foothill_front_library(hccl ascendcl)
foothill_front_library(hcomm ascendcl)
add_dependencies(hccl gloo_transport)
add_subdirectory(torch_npu)

# Those that programs link. With add_subdirectory, the targets have the names that find_package gives them.
add_library(foothill INTERFACE)
target_link_libraries(foothill INTERFACE ascendcl nnopbase opapi acl_op_compiler hccl)
foreach(target foothill ascendcl nnopbase opapi acl_op_compiler hccl)
  add_library(foothill::${target} ALIAS ${target})
endforeach()
