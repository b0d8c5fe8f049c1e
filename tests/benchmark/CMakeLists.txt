add_executable(caller_test caller_test.cc)
target_include_directories(caller_test PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(caller_test PRIVATE GTest::gtest_main)
add_test(NAME benchmark.caller COMMAND caller_test --gtest_brief=1)

if(Python3_FOUND)
  add_test(NAME benchmark.table
    COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/table_test.py")
  set_tests_properties(benchmark.table PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/bench")
endif()
