add_executable(observe_test
  checker_test.cc endurance_test.cc random_program_test.cc signal_test.cc strict_test.cc)
target_include_directories(observe_test PRIVATE ../runtime)
target_link_libraries(observe_test PRIVATE runtime_fixture)
# The time goes into the library, so optimising the tests would only slow the build.
target_compile_options(observe_test PRIVATE -O0)

foreach(program loader mistakes strict_mistakes traced)
  add_executable(${program} ${program}.cc)
  target_link_libraries(${program} PRIVATE opapi Threads::Threads ${CMAKE_DL_LIBS})
  target_compile_options(${program} PRIVATE -O0 -g)
endforeach()
add_library(plugin MODULE plugin.cc)
target_link_libraries(plugin PRIVATE ascendcl)
target_compile_options(plugin PRIVATE -O0 -g)
add_executable(frame_without_backtrace
  frame_without_backtrace.cc "${PROJECT_SOURCE_DIR}/src/observe/symbols.cc")
target_link_libraries(frame_without_backtrace PRIVATE foothill_internal ascendcl ${CMAKE_DL_LIBS})
target_compile_options(frame_without_backtrace PRIVATE -O0)
# The tests of reports run them all.
add_dependencies(mistakes loader plugin frame_without_backtrace observe_test strict_mistakes)
add_custom_command(TARGET mistakes POST_BUILD VERBATIM
  COMMAND "${CMAKE_OBJCOPY}" --strip-debug $<TARGET_FILE:mistakes> mistakes_plain)

function(foothill_observe_test name environment)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS runtime TIMEOUT 300 ENVIRONMENT "${environment}")
endfunction()

foothill_observe_test(observe.on FOOTHILL_CHECK=1 observe_test --gtest_brief=1
  --gtest_filter=CheckerTest.*:EnduranceTest.*:RandomProgramTest.*)
# A fault interrupts only the access that made it, so its handler may allocate.
foothill_observe_test(observe.strict "FOOTHILL_CHECK=strict;TSAN_OPTIONS=report_signal_unsafe=0"
  observe_test --gtest_brief=1 --gtest_filter=-CheckerTest.*:EnduranceTest.*)
foothill_observe_test(observe.off "" observe_test --gtest_brief=1
  --gtest_filter=EnduranceTest.*:*.RaceFreePrograms*)
set(environment "PROGRAMS=${CMAKE_CURRENT_BINARY_DIR}" HAS_BACKTRACE=${FOOTHILL_HAS_BACKTRACE})
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  list(APPEND environment SANITIZED=1)
endif()
foreach(subject reports strict_reports trace)
  foothill_observe_test(observe.${subject} "${environment}"
    "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${subject}_test.py")
  if(NOT Python3_FOUND OR CMAKE_CROSSCOMPILING)
    set_tests_properties(observe.${subject} PROPERTIES DISABLED TRUE)  # ctest lists it as not run
  endif()
endforeach()

# The other suites must draw no report that they do not assert.
foothill_observe_test(checked.runtime FOOTHILL_CHECK=1 runtime_test --gtest_brief=1)
foothill_observe_test(checked.process FOOTHILL_CHECK=1 runtime_process_test --gtest_brief=1)
foothill_observe_test(checked.example FOOTHILL_CHECK=strict five_operators)
set_tests_properties(checked.example PROPERTIES FAIL_REGULAR_EXPRESSION "foothill: ")
