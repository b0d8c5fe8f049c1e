# Defines foothill_gloo_dependency from an installed Gloo, or else from a pinned download. If there is
# neither, the build goes on, and a communicator of several ranks is refused.
option(FOOTHILL_DOWNLOAD_GLOO "Prefer the download, which is linked statically, to an installed Gloo" OFF)
set(gloo_commit 10909297fedab0a680799211a299203e53515032)
set(FOOTHILL_GLOO_URL "https://github.com/pytorch/gloo/archive/${gloo_commit}.tar.gz"
  CACHE STRING "Where Gloo's source is downloaded from; empty for no download")

set(gloo_is_installed OFF)
if(NOT CMAKE_CROSSCOMPILING)
  find_path(FOOTHILL_GLOO_HEADERS gloo/transport/tcp/device.h)
  find_library(FOOTHILL_GLOO_LIBRARY libgloo.so)
  # Every revision calls itself 0.5.0. Those with listener.h keep a port open for good, and route its
  # connections by a number that a stranger can guess.
  if(EXISTS "${FOOTHILL_GLOO_LIBRARY}" AND EXISTS "${FOOTHILL_GLOO_HEADERS}/gloo/alltoall.h"
     AND NOT EXISTS "${FOOTHILL_GLOO_HEADERS}/gloo/transport/tcp/listener.h")
    set(gloo_is_installed ON)
  endif()
endif()

set(gloo_source "${FOOTHILL_DEPS_DIR}/gloo-${gloo_commit}")
set(wants_source OFF)
if(FOOTHILL_DOWNLOAD_GLOO OR NOT gloo_is_installed)
  set(wants_source ON)
endif()
# FetchContent would stop the build if the download failed.
if(wants_source AND FOOTHILL_GLOO_URL AND NOT EXISTS "${gloo_source}")
  message(STATUS "Downloading ${FOOTHILL_GLOO_URL}")
  set(archive "${CMAKE_CURRENT_BINARY_DIR}/gloo.tar.gz")
  file(DOWNLOAD "${FOOTHILL_GLOO_URL}" "${archive}" TLS_VERIFY ON TIMEOUT 120 INACTIVITY_TIMEOUT 20
    STATUS status)
  if(status MATCHES "^0;")
    file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${FOOTHILL_DEPS_DIR}")
  endif()
endif()

if(NOT wants_source OR NOT EXISTS "${gloo_source}")
  if(NOT gloo_is_installed)
    message(WARNING "Building without Gloo, which is not installed and could not be downloaded, so "
      "a communicator can have only one rank. On Debian, install libgloo-dev.")
    return()
  endif()
  if(wants_source)
    message(WARNING "Using the installed Gloo, since its source could not be downloaded")
  endif()
  add_library(foothill_gloo_dependency INTERFACE)
  target_include_directories(foothill_gloo_dependency SYSTEM INTERFACE "${FOOTHILL_GLOO_HEADERS}")
  target_link_libraries(foothill_gloo_dependency INTERFACE "${FOOTHILL_GLOO_LIBRARY}")
  return()
endif()

# Gloo's own build asks for a CMake that version 4 refuses to be, and we need only its TCP transport.
set(GLOO_VERSION_MAJOR 0)
set(GLOO_VERSION_MINOR 5)
set(GLOO_VERSION_PATCH 0)
set(GLOO_HAVE_TRANSPORT_TCP ON)
configure_file("${gloo_source}/gloo/config.h.in" configured/gloo/config.h)
file(GLOB sources RELATIVE "${gloo_source}/gloo"
  "${gloo_source}/gloo/transport/*.cc" "${gloo_source}/gloo/transport/tcp/*.cc")
list(APPEND sources allgather.cc allreduce.cc alltoall.cc broadcast.cc context.cc reduce.cc
  scatter.cc types.cc common/linux.cc common/logging.cc)
list(TRANSFORM sources PREPEND "${gloo_source}/gloo/")
add_library(foothill_gloo_dependency STATIC ${sources})
target_include_directories(foothill_gloo_dependency SYSTEM PUBLIC
  "${gloo_source}" "${CMAKE_CURRENT_BINARY_DIR}/configured")
target_compile_options(foothill_gloo_dependency PRIVATE -w)
set_target_properties(foothill_gloo_dependency PROPERTIES
  CXX_STANDARD 14 CXX_EXTENSIONS ON UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
