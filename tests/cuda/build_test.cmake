# usage: cmake -DROOT=REPOSITORY -DCXX=COMPILER -P build_test.cmake
# Checks the flags that nvcc gets, and the version that the two libraries compare.
cmake_minimum_required(VERSION 3.24)

include("${ROOT}/cmake/NvccHostFlags.cmake")
foothill_nvcc_host_flags(flags "-O3 -D_GLIBCXX_USE_CXX11_ABI=0 -U OLD -Wp,-DNEW -fabi-version=17"
  "-Wall;-fshort-enums" "PAIR=1,2")
set(expected -Xcompiler=-ffp-contract=off -D_GLIBCXX_USE_CXX11_ABI=0 -UOLD -DNEW
  -Xcompiler=-fabi-version=17 -Xcompiler=-fshort-enums "-DPAIR=1\\,2")
if(NOT flags STREQUAL expected)
  message(FATAL_ERROR "nvcc gets ${flags}; expected ${expected}")
endif()

# Appends the preprocessed source of the version to `versions`. Further arguments are flags.
function(add_version header_text)
  file(WRITE version_test.h "${header_text}")
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND "${CMAKE_COMMAND}" -DHEADERS=version_test.h -DRELEASE=1.2.3 -DOUTPUT=version_test.cc
      -P "${ROOT}/cmake/WriteCudaVersion.cmake")
  execute_process(COMMAND "${CXX}" -std=c++20 -E -P ${ARGN} version_test.cc
    OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "\"1\\.2\\.3[^;]*" version "${source}")
  set(versions ${versions} "${version}" PARENT_SCOPE)
endfunction()

add_version("struct Step {};" -D_GLIBCXX_USE_CXX11_ABI=1)
add_version("struct Step {};" -D_GLIBCXX_USE_CXX11_ABI=1 -O2)
add_version("struct Step { int kind; };" -D_GLIBCXX_USE_CXX11_ABI=1)
add_version("struct Step {};" -D_GLIBCXX_USE_CXX11_ABI=0)
list(REMOVE_DUPLICATES versions)
list(LENGTH versions count)
if(NOT count EQUAL 3)
  message(FATAL_ERROR "The versions are ${versions}; expected one for each header and ABI")
endif()
