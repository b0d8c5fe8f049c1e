# The library if Gloo can be had, and else nothing.
add_custom_target(gloo_transport)

include("${PROJECT_SOURCE_DIR}/cmake/Gloo.cmake")
if(NOT TARGET foothill_gloo_dependency)
  return()
endif()

add_library(foothill_gloo SHARED abortable_context.cc transport.cc)
target_link_libraries(foothill_gloo PRIVATE foothill_internal foothill_gloo_dependency Threads::Threads)
target_link_options(foothill_gloo PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
add_dependencies(gloo_transport foothill_gloo)
if(FOOTHILL_INSTALL)
  install(TARGETS foothill_gloo LIBRARY DESTINATION lib64)
endif()
