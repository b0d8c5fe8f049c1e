add_library(caller MODULE caller.cc)
target_include_directories(caller PRIVATE "${PROJECT_SOURCE_DIR}/include")
if(NOT FOOTHILL_BENCH)
  return()  # The checks on a GPU need only the caller.
endif()

add_executable(checked checked.cc)
target_link_libraries(checked PRIVATE ascendcl)

# A twin of libascendcl that lacks the hooks of the checker and the tracer.
add_library(without_hooks SHARED EXCLUDE_FROM_ALL)
foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS LINK_LIBRARIES LINK_OPTIONS
        CXX_VISIBILITY_PRESET VISIBILITY_INLINES_HIDDEN)
  get_property(value TARGET ascendcl PROPERTY ${property})
  set_property(TARGET without_hooks PROPERTY ${property} ${value})
endforeach()
get_property(sources TARGET ascendcl PROPERTY SOURCES)
list(TRANSFORM sources PREPEND ../src/)
set_property(TARGET without_hooks PROPERTY SOURCES ${sources})
foothill_unite_folders(without_hooks)
target_compile_definitions(without_hooks PRIVATE FOOTHILL_WITHOUT_HOOKS)
target_include_directories(without_hooks PUBLIC "${PROJECT_SOURCE_DIR}/include")
add_dependencies(without_hooks ascendcl)  # for the kernels' objects
set_target_properties(without_hooks PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(native MODULE native.cc)
target_link_libraries(native PRIVATE foothill_highway)
target_compile_options(native PRIVATE -march=native)
target_compile_definitions(native PRIVATE
  HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES VQSORT_ONLY_STATIC=1)

# oneDNN needs conda-forge's own C++ library, so it gets an environment of its own.
set(onednn "${FOOTHILL_DEPS_DIR}/onednn")
if(FOOTHILL_CONDA AND NOT EXISTS "${onednn}/lib/libdnnl.so")
  foothill_conda_install("${onednn}" "onednn>=3")
endif()
