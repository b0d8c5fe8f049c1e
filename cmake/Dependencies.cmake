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
# conda-forge, if micromamba, mamba or conda is on PATH; the COMMIT of the repository GITHUB.
# Further arguments go to FetchContent_Declare. Afterwards <package>_FOUND is false only for the last.
macro(foothill_dependency package)
  cmake_parse_arguments(dep "" "VERSION;CONDA;GITHUB;COMMIT" "" ${ARGN})
  set(dep_prefix "${FOOTHILL_DEPS_DIR}/${package}")
  find_package(${package} ${dep_VERSION} CONFIG QUIET PATHS "${dep_prefix}")
  if(NOT ${package}_FOUND AND FOOTHILL_CONDA)
    # --no-deps: conda-forge's C++ library must not replace the compiler's own.
    foothill_conda_install("${dep_prefix}" "${dep_CONDA}" --no-deps)
    find_package(${package} ${dep_VERSION} CONFIG QUIET PATHS "${dep_prefix}")
  endif()
  if(NOT ${package}_FOUND)
    set(dep_url "https://github.com/${dep_GITHUB}/archive/${dep_COMMIT}.tar.gz")
    message(STATUS "Downloading ${dep_url}")
    FetchContent_Declare(${package} URL "${dep_url}" TLS_VERIFY ON ${dep_UNPARSED_ARGUMENTS})
    FetchContent_MakeAvailable(${package})
  endif()
endmacro()

# Below, a target that a parent project has defined comes before all of those.

# Each kernel is compiled for one instruction set, so Highway's headers are enough: nothing of it is
# built, linked or installed.
if(NOT TARGET hwy::hwy AND NOT TARGET hwy)
  foothill_dependency(hwy VERSION 1.2 CONDA libhwy=1.4
    GITHUB google/highway COMMIT 2607d3b5b0113992fe84d3848859eae13b3b52c1  # 1.4.0
    SOURCE_SUBDIR headers-only)
endif()
if(TARGET hwy::hwy)
  get_target_property(hwy_headers hwy::hwy INTERFACE_INCLUDE_DIRECTORIES)
elseif(TARGET hwy)
  get_target_property(hwy_headers hwy INTERFACE_INCLUDE_DIRECTORIES)
else()
  set(hwy_headers "${hwy_SOURCE_DIR}")
endif()
add_library(foothill_highway INTERFACE)
target_include_directories(foothill_highway SYSTEM INTERFACE ${hwy_headers})

if(NOT TARGET nlohmann_json::nlohmann_json AND NOT TARGET nlohmann_json)
  foothill_dependency(nlohmann_json VERSION 3.11 CONDA nlohmann_json=3.12
    GITHUB nlohmann/json COMMIT 9cca280a4d0ccf0c08f47a99aa71d1b0e52f8d03)  # 3.11.3
endif()
add_library(foothill_json INTERFACE)
if(TARGET nlohmann_json::nlohmann_json)
  target_link_libraries(foothill_json INTERFACE nlohmann_json::nlohmann_json)
else()
  target_link_libraries(foothill_json INTERFACE nlohmann_json)
endif()

# Eigen is only headers too. Its home is not on GitHub, so the download is from its official mirror.
if(NOT TARGET Eigen3::Eigen)
  foothill_dependency(Eigen3 VERSION 5 CONDA eigen=5.0
    GITHUB eigen-mirror/eigen COMMIT bc3b39870ecb690a623a3f49149a358b95c5781d  # 5.0.1
    SOURCE_SUBDIR headers-only)
endif()
if(TARGET Eigen3::Eigen)
  get_target_property(eigen_headers Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
else()
  set(eigen_headers "${eigen3_SOURCE_DIR}")
endif()
add_library(foothill_eigen INTERFACE)
target_include_directories(foothill_eigen SYSTEM INTERFACE ${eigen_headers})

# libbacktrace comes with Debian's and Ubuntu's GCC, cross compilers included, and is linked
# statically. Its header is copied, because it lies among GCC's own, which Clang must not be given.
find_library(FOOTHILL_BACKTRACE_LIBRARY libbacktrace.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
find_file(FOOTHILL_BACKTRACE_HEADER backtrace.h
  HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} PATH_SUFFIXES include)
add_library(foothill_backtrace INTERFACE)
if(FOOTHILL_BACKTRACE_LIBRARY AND FOOTHILL_BACKTRACE_HEADER)
  set(FOOTHILL_HAS_BACKTRACE ON)
  configure_file("${FOOTHILL_BACKTRACE_HEADER}" libbacktrace/backtrace.h COPYONLY)
  target_include_directories(foothill_backtrace SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/libbacktrace")
  target_link_libraries(foothill_backtrace INTERFACE "${FOOTHILL_BACKTRACE_LIBRARY}")
  target_compile_definitions(foothill_backtrace INTERFACE FOOTHILL_HAS_BACKTRACE)
else()
  set(FOOTHILL_HAS_BACKTRACE OFF)
  message(STATUS "Building without libbacktrace, so the checker's reports have no files and lines")
endif()

if(FOOTHILL_TESTS AND NOT TARGET GTest::gtest_main)
  set(INSTALL_GTEST OFF)
  set(BUILD_GMOCK OFF)
  if(CMAKE_CROSSCOMPILING)
    # The one dependency that is not just headers. Debian's googletest package has its source.
    add_subdirectory(/usr/src/googletest _deps/googletest EXCLUDE_FROM_ALL)
  else()
    # conda-forge's later builds need a newer C++ library than GCC 12 has.
    foothill_dependency(GTest VERSION 1.12 CONDA gtest=1.14
      GITHUB google/googletest COMMIT f8d7d77c06936315286eb55f8de22cd23c188571)  # 1.14.0
  endif()
endif()

find_package(Threads REQUIRED)
