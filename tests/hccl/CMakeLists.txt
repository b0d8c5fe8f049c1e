add_executable(hccl_test
  absence_test.cc job.cc listener_test.cc mismatch_test.cc order_test.cc values_test.cc)
target_include_directories(hccl_test PRIVATE ../runtime)
target_link_libraries(hccl_test PRIVATE runtime_fixture hccl)
target_compile_options(hccl_test PRIVATE -O1)
set_target_properties(hccl_test PROPERTIES ENABLE_EXPORTS ON)  # for its listen

add_executable(all_reduce "${PROJECT_SOURCE_DIR}/examples/all_reduce.cc")
target_link_libraries(all_reduce PRIVATE hccl Threads::Threads)

# Without Gloo, ctest lists these as not run.
function(foothill_hccl_test name environment)
  add_test(NAME hccl.${name} COMMAND ${ARGN})
  set_tests_properties(hccl.${name} PROPERTIES LABELS runtime TIMEOUT 600 ENVIRONMENT "${environment}")
  if(NOT TARGET foothill_gloo OR CMAKE_CROSSCOMPILING)
    set_tests_properties(hccl.${name} PROPERTIES DISABLED TRUE)
  endif()
endfunction()

foothill_hccl_test(jobs "" hccl_test --gtest_brief=1 --gtest_filter=-LateRank.*)
foothill_hccl_test(checked FOOTHILL_CHECK=1 hccl_test --gtest_brief=1
  --gtest_filter=Order.*:Values.OfTwo*)
foothill_hccl_test(strict FOOTHILL_CHECK=strict hccl_test --gtest_brief=1
  --gtest_filter=Values.OfThreeProcesses)
# A sanitizer keeps freed memory.
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  foothill_hccl_test(late_rank "" hccl_test --gtest_brief=1 --gtest_filter=LateRank.*)
endif()
foreach(ranks processes threads)
  foothill_hccl_test(example.${ranks} "FOOTHILL_CHECK=strict;FOOTHILL_DEVICES=3" all_reduce ${ranks} 3)
endforeach()
