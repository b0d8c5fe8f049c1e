# The planners are a third of the library's build and little of its running time, so the presets
# for testing give them flags of their own.
set(FOOTHILL_PLANNER_FLAGS "" CACHE STRING "Compiler flags that replace Release's for the planners")
if(FOOTHILL_PLANNER_FLAGS)
  set(CMAKE_CXX_FLAGS_RELEASE "${FOOTHILL_PLANNER_FLAGS}")
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cc)
add_library(planners OBJECT ${sources})
foothill_unite_folders(planners)
target_link_libraries(planners PRIVATE foothill_scalar)
target_link_libraries(ascendcl PRIVATE $<TARGET_OBJECTS:planners>)
add_dependencies(ascendcl planners)
