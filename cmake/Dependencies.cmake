include(FetchContent)

set(FOOTHILL_DEPS_DIR "${PROJECT_BINARY_DIR}/deps" CACHE PATH
    "Where packages from conda-forge are kept; build folders may share it")
find_program(FOOTHILL_CONDA NAMES micromamba mamba conda)

function(foothill_conda_install prefix spec)
  message(STATUS "Installing ${spec} from conda-forge")
  file(REMOVE_RECURSE "${prefix}")
  execute_process(
    COMMAND "${FOOTHILL_CONDA}" create --yes --quiet --prefix "${prefix}" ${ARGN}
            --override-channels --channel conda-forge "${spec}"
    OUTPUT_QUIET)
endfunction()

# Provides a package from the first of: an installed copy of VERSION or newer; the CONDA package of
# conda-forge, if micromamba, mamba or conda is on PATH; the release at URL. Further arguments go to
# FetchContent_Declare. Afterwards <package>_FOUND is false only for the last.
macro(foothill_dependency package)
  cmake_parse_arguments(dep "" "VERSION;CONDA;URL" "" ${ARGN})
  set(dep_prefix "${FOOTHILL_DEPS_DIR}/${package}")
  find_package(${package} ${dep_VERSION} CONFIG QUIET PATHS "${dep_prefix}")
  if(NOT ${package}_FOUND AND FOOTHILL_CONDA)
    # --no-deps: conda-forge's C++ library must not replace the compiler's own.
    foothill_conda_install("${dep_prefix}" "${dep_CONDA}" --no-deps)
    find_package(${package} ${dep_VERSION} CONFIG QUIET PATHS "${dep_prefix}")
  endif()
  if(NOT ${package}_FOUND)
    message(STATUS "Downloading ${dep_URL}")
    FetchContent_Declare(${package} URL "${dep_URL}" ${dep_UNPARSED_ARGUMENTS})
    FetchContent_MakeAvailable(${package})
  endif()
endmacro()

# Each kernel is compiled for one instruction set, so Highway's headers are enough: nothing of it is
# built, linked or installed.
foothill_dependency(hwy VERSION 1.2 CONDA libhwy=1.4
  URL https://github.com/google/highway/archive/refs/tags/1.4.0.tar.gz
  SOURCE_SUBDIR headers-only)
add_library(foothill_highway INTERFACE)
if(hwy_FOUND)
  get_target_property(hwy_headers hwy::hwy INTERFACE_INCLUDE_DIRECTORIES)
else()
  set(hwy_headers "${hwy_SOURCE_DIR}")
endif()
target_include_directories(foothill_highway SYSTEM INTERFACE ${hwy_headers})

foothill_dependency(nlohmann_json VERSION 3.11 CONDA nlohmann_json=3.12
  URL https://github.com/nlohmann/json/releases/download/v3.12.0/json.tar.xz)

# libbacktrace comes with Debian's and Ubuntu's GCC, cross compilers included, and is linked
# statically. Its header is copied, because it lies among GCC's own, which Clang must not be given.
find_library(FOOTHILL_BACKTRACE_LIBRARY libbacktrace.a REQUIRED
  HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
find_file(FOOTHILL_BACKTRACE_HEADER backtrace.h REQUIRED
  HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} PATH_SUFFIXES include)
configure_file("${FOOTHILL_BACKTRACE_HEADER}" libbacktrace/backtrace.h COPYONLY)
add_library(foothill_backtrace INTERFACE)
target_include_directories(foothill_backtrace SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/libbacktrace")
target_link_libraries(foothill_backtrace INTERFACE "${FOOTHILL_BACKTRACE_LIBRARY}")

if(FOOTHILL_TESTS)
  set(INSTALL_GTEST OFF)
  set(BUILD_GMOCK OFF)
  if(CMAKE_CROSSCOMPILING)
    # The one dependency that is not just headers. Debian's googletest package has its source.
    add_subdirectory(/usr/src/googletest _deps/googletest EXCLUDE_FROM_ALL)
  else()
    # conda-forge's later builds need a newer C++ library than GCC 12 has.
    foothill_dependency(GTest VERSION 1.12 CONDA gtest=1.14
      URL https://github.com/google/googletest/archive/refs/tags/v1.14.0.tar.gz)
  endif()
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
