add_executable(gpu_probe "${PROJECT_SOURCE_DIR}/tools/gpu/probe.cc")
target_link_libraries(gpu_probe PRIVATE opapi)

# What tools/gpu/pack takes, apart from the CUDA library.
add_custom_target(gpu_pack_programs)
add_dependencies(gpu_pack_programs gpu_probe caller ops_test ops_huge_test runtime_test)

if(CMAKE_CROSSCOMPILING OR NOT Python3_FOUND)
  return()
endif()

add_executable(planted_suite planted_suite.cc)
target_link_libraries(planted_suite PRIVATE GTest::gtest_main)

function(foothill_gpu_script_test name)
  add_test(NAME gpu_script.${name}
    COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(gpu_script.${name} PROPERTIES
    LABELS cuda TIMEOUT 600 ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR}")
endfunction()

foothill_gpu_script_test(recovery)
if(FOOTHILL_EMULATOR)
  foothill_gpu_script_test(rehearsal)
endif()
