add_executable(five_operators "${PROJECT_SOURCE_DIR}/examples/five_operators.cc")
target_link_libraries(five_operators PRIVATE opapi)
add_test(NAME example COMMAND five_operators)
set_tests_properties(example PROPERTIES
  PASS_REGULAR_EXPRESSION "Back end cpu, instruction set .*out +-inf +-2.19722 +0 +1.09861.*out +4\n$")

# A sanitizer's runtime would have to be linked into each program that the script builds.
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize" AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME toolkit
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/toolkit.sh" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}"
            "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}")
  add_test(NAME consumers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/consumers.sh" "${PROJECT_BINARY_DIR}")
  add_test(NAME configure
    COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/configure_test.py")
  set_tests_properties(configure PROPERTIES
    ENVIRONMENT "CMAKE=${CMAKE_COMMAND};CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
  if(NOT Python3_FOUND)
    set_tests_properties(configure PROPERTIES DISABLED TRUE)
  endif()
  # Both install from the one build folder.
  set_tests_properties(toolkit consumers PROPERTIES RESOURCE_LOCK install)
endif()
