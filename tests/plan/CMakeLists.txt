# No operator reaches all that a plan can say, so these tests write plans themselves. They are
# linked with the library's objects, since it exports only the C interface.
add_executable(plan_test
  builder_test.cc indexing_test.cc probe.cc program_test.cc spare_temporary_test.cc
  $<TARGET_OBJECTS:ascendcl>)
get_target_property(libraries ascendcl LINK_LIBRARIES)
target_link_libraries(plan_test PRIVATE ${libraries} exact_memory GTest::gtest_main)
target_compile_options(plan_test PRIVATE -O0)
add_dependencies(plan_test ascendcl)

foreach(isa IN LISTS isas)
  add_test(NAME plan.${isa} COMMAND plan_test --gtest_brief=1)
  set_tests_properties(plan.${isa} PROPERTIES
    ENVIRONMENT "FOOTHILL_ISA=${isa}")
endforeach()
add_test(NAME plan.lowered COMMAND plan_test --gtest_brief=1)
set_tests_properties(plan.lowered PROPERTIES
  ENVIRONMENT "FOOTHILL_TEST_LOWERING=1;FOOTHILL_CHECK=1")
