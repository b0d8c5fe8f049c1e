# The emulator's targets always exist, so that clang-tidy finds their compile commands.
add_library(cuda_emulator OBJECT
  emulator/kernel_log.cc emulator/driver.cc emulator/launcher.cc emulator/machine.cc
  emulator/pools.cc emulator/probe.cc emulator/streams.cc)
target_include_directories(cuda_emulator PUBLIC emulator)
target_link_libraries(cuda_emulator PUBLIC foothill_internal ${CMAKE_DL_LIBS})
# GCC 12's LeakSanitizer can crash on the dynamic thread-local storage of an opened library.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  target_compile_options(cuda_emulator PUBLIC -ftls-model=initial-exec)
endif()
# The checks left out keep every variable in memory, which makes the kernels several times slower to
# compile and to run. Load and Store assert their alignment instead.
target_compile_options(cuda_emulator INTERFACE -xc++ -fno-strict-aliasing -UNDEBUG
  -fno-sanitize-address-use-after-scope -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr)

include(PlantFaults.cmake)
foothill_cuda_objects(emulated_back_end cuda_emulator)
target_sources(emulated_back_end PRIVATE ${sound_kernels} emulator/cublas_lt.cc)
foothill_cuda_library(emulated "emulated_back_end;cuda_emulator"
  "${CMAKE_CURRENT_SOURCE_DIR}/emulator/exports.map" ${planted_kernels})
# Under that name, the loader takes the library itself for the cuBLASLt that the back end asks for.
target_link_options(emulated PRIVATE LINKER:-soname,libcublasLt.so.13)
set_target_properties(emulated PROPERTIES NO_SONAME TRUE EXPORT_COMPILE_COMMANDS OFF)
# The linter reads the kernels without their faults.
add_library(original_kernels OBJECT EXCLUDE_FROM_ALL ${original_kernels})
target_link_libraries(original_kernels PRIVATE cuda_emulator)

add_executable(emulator_test emulator_test.cc ledger_test.cc
  "${PROJECT_SOURCE_DIR}/src/cuda/ledger.cc" "${PROJECT_SOURCE_DIR}/src/plan/failure.cc")
target_link_libraries(emulator_test PRIVATE cuda_emulator GTest::gtest_main Threads::Threads)
set(sources failure_test.cc deferred_test.cc memory_test.cc product_test.cc waiting_test.cc)
add_executable(cuda_failure_test ${sources})
target_include_directories(cuda_failure_test PRIVATE ../runtime emulator)
add_library(stale_back_end MODULE EXCLUDE_FROM_ALL stale_back_end.cc)
target_compile_definitions(cuda_failure_test PRIVATE STALE_LIBRARY="$<TARGET_FILE:stale_back_end>")
add_dependencies(cuda_failure_test stale_back_end)
target_link_libraries(cuda_failure_test PRIVATE runtime_fixture ${CMAKE_DL_LIBS})

function(foothill_cuda_test name library)
  add_test(NAME cuda.${name} COMMAND ${ARGN})
  set(environment FOOTHILL_BACKEND=cuda "FOOTHILL_CUDA_LIBRARY=$<TARGET_FILE:${library}>")
  set_tests_properties(cuda.${name} PROPERTIES LABELS cuda TIMEOUT 1200 ENVIRONMENT "${environment}"
    FAIL_REGULAR_EXPRESSION " 0 tests from 0 test suites")
endfunction()

if(TARGET foothill_cuda)
  foothill_cuda_test(no_driver foothill_cuda cuda_failure_test --gtest_filter=RealLibrary.*)
  foothill_cuda_test(gpu foothill_cuda ops_test --gtest_filter=Grid* --gtest_brief=1)
  set_tests_properties(cuda.no_driver PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  set_tests_properties(cuda.gpu PROPERTIES SKIP_RETURN_CODE 77)
  if(Python3_FOUND)
    get_property(nvcc GLOBAL PROPERTY FOOTHILL_NVCC)
    foothill_cuda_test(compiled_code foothill_cuda
      "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/compiled_code_test.py" ${nvcc})
  endif()
  find_path(FOOTHILL_CUBLASLT_INCLUDE cublasLt.h
    PATHS "$CACHE{CUDAToolkit_BIN_DIR}/../include" NO_DEFAULT_PATH)
  if(FOOTHILL_CUBLASLT_INCLUDE)
    add_library(cublas_lt_check OBJECT cublas_lt_check.cc)
    target_include_directories(cublas_lt_check SYSTEM PRIVATE "${FOOTHILL_CUBLASLT_INCLUDE}")
    target_link_libraries(cublas_lt_check PRIVATE foothill_internal)
  endif()
elseif(NOT FOOTHILL_EMULATOR)
  set_target_properties(cuda_failure_test PROPERTIES EXCLUDE_FROM_ALL TRUE)
endif()

if(NOT FOOTHILL_EMULATOR)
  set_target_properties(cuda_emulator emulated_back_end emulated emulator_test
    PROPERTIES EXCLUDE_FROM_ALL TRUE)
  return()
endif()

add_test(NAME cuda.emulator COMMAND emulator_test)
set_tests_properties(cuda.emulator PROPERTIES LABELS cuda)
# Each of these tests needs a process of its own.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
  file(READ ${source} text)
  string(REGEX MATCHALL "\nTEST(_F)?\\(Cuda[A-Za-z]+,[ \n]+[A-Za-z]+" tests "${text}")
  list(TRANSFORM tests REPLACE ".*[ \n]" "")
  foreach(test IN LISTS tests)
    foothill_cuda_test(${test} emulated cuda_failure_test --gtest_filter=Cuda*.${test})
  endforeach()
endforeach()
add_test(NAME cuda.build COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
  "-DCXX=${CMAKE_CXX_COMPILER}" -P "${CMAKE_CURRENT_SOURCE_DIR}/build_test.cmake")
set_tests_properties(cuda.build PROPERTIES LABELS cuda)
foothill_cuda_test(runtime emulated runtime_test --gtest_brief=1)
if(TARGET foothill_gloo)
  foothill_cuda_test(hccl emulated hccl_test --gtest_brief=1
    --gtest_filter=Values.*:Order.*:Mismatch.*:Absence.TheResultOfFailedWorkIsNotSent)
endif()
foothill_cuda_test(plan emulated plan_test --gtest_brief=1)

foothill_cuda_test(checker emulated observe_test --gtest_brief=1
  --gtest_filter=CheckerTest.*:RandomProgramTest.*)
set_property(TEST cuda.checker APPEND PROPERTY ENVIRONMENT FOOTHILL_CHECK=1)
foothill_cuda_test(strict emulated observe_test --gtest_brief=1
  --gtest_filter=StrictTest.*:*/PinnedTest.*:*.RaceFreePrograms*)
set_property(TEST cuda.strict APPEND PROPERTY ENVIRONMENT FOOTHILL_CHECK=strict)
foreach(subject reports strict_reports trace)
  foothill_cuda_test(${subject} emulated
    "${Python3_EXECUTABLE}" -B "${PROJECT_SOURCE_DIR}/tests/observe/${subject}_test.py")
  set_property(TEST cuda.${subject} APPEND PROPERTY
    ENVIRONMENT "PROGRAMS=$<TARGET_FILE_DIR:traced>" SANITIZED=1)
endforeach()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS light_tests.txt)
file(STRINGS light_tests.txt light REGEX "^[^#]")
list(JOIN light ":" light)
foothill_cuda_test(ops.families emulated ops_test --gtest_filter=${light} --gtest_brief=1)
# The rows of an operator that the catalog does not list for CUDA skip themselves.
# Their tests make a seeded sample of their cases, and their large calls are left out.
set(sampled acl*/Lengths:acl*/ManyLayouts:acl*/OverlapLayouts)
foothill_cuda_test(ops.sampled emulated
  ops_test --gtest_filter=${sampled} --cases=10 --share=6 --gtest_brief=1)
foothill_cuda_test(ops.rows emulated
  ops_test --gtest_filter=acl*-${sampled}:*/Large*:*.BeyondTheCaches --cases=100 --share=6
  --gtest_brief=1)

set(log "${CMAKE_CURRENT_BINARY_DIR}/kernels.log")
foothill_cuda_test(ops.grid emulated ops_test --gtest_filter=Grid* --gtest_brief=1)
set_property(TEST cuda.ops.grid APPEND PROPERTY ENVIRONMENT "FOOTHILL_KERNEL_LOG=${log}")
set_tests_properties(cuda.ops.grid PROPERTIES FIXTURES_SETUP kernel_log)
add_test(NAME cuda.every_kernel
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/every_kernel.sh" $<TARGET_FILE:emulated> "${log}")
set_tests_properties(cuda.every_kernel PROPERTIES LABELS cuda FIXTURES_REQUIRED kernel_log)

foothill_cuda_test(ops.large_gpu emulated ops_test --gtest_filter=Grid.* --gtest_brief=1)
set_property(TEST cuda.ops.large_gpu APPEND PROPERTY ENVIRONMENT FOOTHILL_EMULATE=large-gpu)

foothill_cuda_test(planted_faults emulated
  "${CMAKE_CURRENT_SOURCE_DIR}/planted_faults.sh" $<TARGET_FILE:ops_test> ${planted_faults})
