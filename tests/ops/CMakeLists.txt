add_library(ops_harness OBJECT
  harness/case.cc harness/child.cc harness/device.cc harness/distributions.cc harness/element.cc
  harness/verify.cc harness/view.cc digests.cc extremes.cc long_fill.cc main.cc operator_table.cc
  references.cc)
target_include_directories(ops_harness PUBLIC .)
target_link_libraries(ops_harness PUBLIC opapi GTest::gtest)

add_executable(ops_test
  determinism_test.cc exponential_test.cc extremes_test.cc grid_test.cc harness_test.cc
  logical_test.cc logit_test.cc overlap_test.cc rejection_test.cc selection_test.cc softmax_test.cc
  valid_calls_test.cc)
target_link_libraries(ops_test PRIVATE ops_harness)
# The time goes into the harness, so optimising the tests would only slow the build.
target_compile_options(ops_test PRIVATE -O0)

add_executable(ops_huge_test huge_test.cc)
target_link_libraries(ops_huge_test PRIVATE ops_harness)

foreach(isa baseline avx2 avx512)
  add_test(NAME ops.table.${isa} COMMAND ops_test --gtest_filter=Table/* --gtest_brief=1)
  add_test(NAME ops.families.${isa}
    COMMAND ops_test --gtest_filter=-Table/*:Threads.* --gtest_brief=1)
  add_test(NAME ops.threads.${isa} COMMAND ops_test --gtest_filter=Threads.*)
  add_test(NAME ops.huge.${isa} COMMAND ops_huge_test)

  set(quick ops.table.${isa} ops.families.${isa} ops.threads.${isa})
  # Threads that spin between calls would take the cores from tests that run in parallel.
  set_tests_properties(${quick} ops.huge.${isa} PROPERTIES
    ENVIRONMENT "FOOTHILL_ISA=${isa};OMP_WAIT_POLICY=passive" SKIP_RETURN_CODE 77)
  set_tests_properties(${quick} PROPERTIES LABELS ops)
  set_tests_properties(ops.huge.${isa} PROPERTIES LABELS huge RUN_SERIAL TRUE)
endforeach()

add_library(ops_recipes OBJECT
  recipes/argument.cc recipes/recipe.cc recipes/stage.cc recipes/suite.cc)
target_link_libraries(ops_recipes PUBLIC ops_harness)
target_compile_options(ops_recipes PRIVATE -O1)

# Each file in recipes/rows is a program, and so is each folder.
file(GLOB families CONFIGURE_DEPENDS recipes/rows/*)
foreach(path ${families})
  cmake_path(GET path STEM family)
  file(GLOB sources CONFIGURE_DEPENDS recipes/rows/${family}.cc recipes/rows/${family}/*.cc)
  add_executable(ops_${family}_test ${sources})
  target_link_libraries(ops_${family}_test PRIVATE ops_recipes ops_harness)
  target_compile_options(ops_${family}_test PRIVATE -Og)
  foreach(isa baseline avx2 avx512)
    add_test(NAME ops.${family}.${isa} COMMAND ops_${family}_test --gtest_brief=1)
    set_tests_properties(ops.${family}.${isa} PROPERTIES LABELS ops
      ENVIRONMENT "FOOTHILL_ISA=${isa};OMP_WAIT_POLICY=passive" SKIP_RETURN_CODE 77)
  endforeach()
endforeach()

if(CMAKE_CROSSCOMPILING)
  # Emulation takes minutes for the whole suite. This much reaches the five families' kernels.
  set(quick Table/Valid.EveryLayout* Table/Valid.SpecialValues/* Table/SameBits.InAny*
    Exponential.KnownAnswers Logit.* Family/AlongAxis.MediumLengths/* Family/Selection.MediumLengths/*)
  list(JOIN quick ":" quick)
  add_test(NAME ops.quick COMMAND ops_test --gtest_filter=${quick} --gtest_brief=1)
elseif(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  # The checker must find nothing. Under a sanitizer, the other suites exercise it in less time.
  add_test(NAME checked.ops COMMAND ops_test --gtest_filter=-Threads.* --gtest_brief=1)
  set_tests_properties(checked.ops PROPERTIES
    ENVIRONMENT "FOOTHILL_CHECK=1;OMP_WAIT_POLICY=passive" LABELS ops)
endif()
