find_package(Python3 3.10 COMPONENTS Interpreter)

# For tests that start a program themselves.
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
add_compile_definitions(EMULATOR="${emulator}")

# The instruction sets that the library may have.
set(isas baseline avx2 avx512)
if(FOOTHILL_ONLY_ISA)
  set(isas ${FOOTHILL_ONLY_ISA})
endif()

add_subdirectory(install)
add_subdirectory(runtime)
add_subdirectory(observe)
add_subdirectory(hccl)
add_subdirectory(plan)
add_subdirectory(ops)
add_subdirectory(benchmark)
add_subdirectory(cuda)
add_subdirectory(gpu_script)

# What the tests labelled runtime need.
add_custom_target(runtime_tests)
add_dependencies(runtime_tests runtime_test runtime_process_test runtime_out_of_memory_test
  runtime_system_memory_test observe_test mistakes traced five_operators hccl_test all_reduce)
