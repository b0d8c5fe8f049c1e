# A client's project. It finds an installed Foothill, or builds the one in FOOTHILL_SOURCE.
cmake_minimum_required(VERSION 3.24)
project(consumer LANGUAGES CXX)

set(FOOTHILL_BUILD foothill CACHE STRING "Where that is built")
if(FOOTHILL_SOURCE)
  add_subdirectory("${FOOTHILL_SOURCE}" "${FOOTHILL_BUILD}" EXCLUDE_FROM_ALL)
else()
  find_package(foothill 0.1 REQUIRED)
endif()

add_executable(example five_operators.cc)
target_link_libraries(example PRIVATE foothill::foothill)
