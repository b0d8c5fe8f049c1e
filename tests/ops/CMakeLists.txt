# Each folder but harness/ is a family, as in src/ops. A file NAME_test.cc holds particular tests,
# huge_test.cc those that need up to 12 GiB of device memory or minutes, and any other file rows.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cc)
foreach(list harness rows tests huge)
  set(${list} ${sources})
endforeach()
list(FILTER harness INCLUDE REGEX "^harness/")
list(FILTER harness EXCLUDE REGEX "_test\\.cc$")
list(FILTER rows EXCLUDE REGEX "^harness/|_test\\.cc$")
list(FILTER tests INCLUDE REGEX "_test\\.cc$")
list(FILTER tests EXCLUDE REGEX "/huge_test\\.cc$")
list(FILTER huge INCLUDE REGEX "/huge_test\\.cc$")

# The sanitizers watch the library. Without them, these sources compile and run several times as
# fast, and a compiler cache takes their objects from a release build.
string(REGEX MATCH "-fsanitize=[a-z,]+" sanitizers "${CMAKE_CXX_FLAGS_RELEASE}")
if(sanitizers)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  add_link_options(${sanitizers})
endif()

# The tests spend their time in the loops over elements, so optimising the rest would only slow the
# build. These sources are one translation unit, and the rest of the harness another.
set(hot argument device_arguments distributions element extremes view)
list(TRANSFORM hot REPLACE ".+" "harness/\\0.cc")
list(REMOVE_ITEM harness ${hot})
add_library(ops_elements OBJECT ${hot})
target_include_directories(ops_elements PUBLIC .)
target_link_libraries(ops_elements PUBLIC opapi GTest::gtest ${CMAKE_DL_LIBS})
add_library(ops_harness OBJECT ${harness})
add_library(ops_rows OBJECT ${rows})
foothill_unite_folders(ops_rows)
target_link_libraries(ops_harness PRIVATE ops_elements)
target_link_libraries(ops_rows PRIVATE ops_elements)
target_compile_options(ops_harness PRIVATE -Og)
# Emulation runs few of the rows.
target_compile_options(ops_rows PRIVATE $<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,-O0,-O1>)

add_executable(ops_test main.cc ${tests})
target_compile_options(ops_test PRIVATE -O0)
add_executable(ops_huge_test huge_main.cc ${huge})
foreach(target ops_test ops_huge_test)
  target_link_libraries(${target} PRIVATE ops_elements ops_harness ops_rows)
endforeach()

# Further arguments are those of ops_test.
function(foothill_ops_test name environment filter)
  add_test(NAME ${name} COMMAND ops_test --gtest_filter=${filter} --gtest_brief=1 ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ops SKIP_RETURN_CODE 77
    ENVIRONMENT "${environment}"
    FAIL_REGULAR_EXPRESSION " 0 tests from 0 test suites")
endfunction()

# The slower ways of running the rows take a share of their tests.
if(sanitizers)
  set(share --share=6)
endif()

# Phase one is the same for every instruction set, and the shapes of Grid/acl* are meant for a GPU.
foothill_ops_test(ops.refusals "" acl*/Refusals* ${share})
foreach(isa IN LISTS isas)
  set(share_of_rows ${share})
  if(NOT share AND isa STREQUAL baseline AND avx2 IN_LIST isas
     AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(share_of_rows --share=3)  # hardly any processor in use lacks AVX2
  endif()
  foothill_ops_test(ops.rows.${isa} FOOTHILL_ISA=${isa} acl*-*/Refusals* ${share_of_rows})
  set_tests_properties(ops.rows.${isa} PROPERTIES COST 100)  # so that it starts first
  foothill_ops_test(ops.families.${isa} FOOTHILL_ISA=${isa} -acl*:Grid/acl*:Threads.*)
  # It compares bits, and the rows' large calls already show the sanitizers the threads.
  if(NOT sanitizers)
    foothill_ops_test(ops.threads.${isa} FOOTHILL_ISA=${isa} Threads.*)
  endif()
  add_test(NAME ops.huge.${isa} COMMAND ops_huge_test)
  set_tests_properties(ops.huge.${isa} PROPERTIES LABELS huge RUN_SERIAL TRUE SKIP_RETURN_CODE 77
    ENVIRONMENT "FOOTHILL_ISA=${isa}")
endforeach()

# The operators whose specialised steps a back end may replace by general ones.
foothill_ops_test(ops.lowered "FOOTHILL_TEST_LOWERING=1;FOOTHILL_CHECK=1"
  aclnn*Norm.*:aclnn*NormBackward.*:aclnn*Pool*:aclnnRotary*:aclnnNLLLoss*:aclnnDropoutDoMask.*:aclnn*Tril.*:aclnn*Triu.*-*/Refusals*
  ${share})

if(sanitizers MATCHES thread)
  # Only large calls are split among threads. Other stages check the values.
  foothill_ops_test(ops.races FOOTHILL_THREADS=3 acl*/Large:acl*/LargeOverlap --digests ${share})
  set_tests_properties(ops.races PROPERTIES LABELS races)
endif()

if(CMAKE_CROSSCOMPILING)
  # Emulation takes minutes for the whole suite. This much reaches the five families' kernels.
  set(quick Exponential.KnownAnswers Logit.* Family/AlongAxis.MediumLengths/*
    Family/Selection.MediumLengths/*)
  foreach(op Logi* InplaceLogical* *Softmax *SoftmaxBackward *Median* Kthvalue SimThread*)
    list(APPEND quick aclnn${op}.Any/LayoutOf* aclnn${op}.Any/Specials aclnn${op}.Any/SameInAny*)
  endforeach()
  list(JOIN quick ":" quick)
  foothill_ops_test(ops.quick "" ${quick})
elseif(NOT sanitizers)
  # The checker must find nothing. Under a sanitizer, the other suites exercise it in less time.
  foothill_ops_test(checked.ops.rows FOOTHILL_CHECK=strict acl*-*/Large* --cases=40 --share=6)
  foothill_ops_test(checked.ops.families FOOTHILL_CHECK=1 -acl*:Grid/acl*:Threads.*)
endif()
