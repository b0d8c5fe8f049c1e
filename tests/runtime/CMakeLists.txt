# The time goes into the library, so optimising the tests would only slow the build.
add_compile_options(-O0)

add_library(exact_memory OBJECT exact_memory.cc)
add_library(runtime_fixture STATIC fixture.cc)
target_sources(runtime_fixture INTERFACE $<TARGET_OBJECTS:exact_memory>)
target_link_libraries(runtime_fixture PUBLIC opapi GTest::gtest_main Threads::Threads)

# Each executable is one ctest entry. The limit turns a hang into a failure.
function(foothill_runtime_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE runtime_fixture)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES LABELS runtime TIMEOUT 300)
endfunction()

foothill_runtime_test(runtime_test
  bounds_test.cc callback_test.cc descriptor_test.cc device_test.cc event_test.cc executor_test.cc
  failure_test.cc ggml_test.cc graph_test.cc host_registration_test.cc interface_test.cc
  launch_test.cc memory_test.cc row_copy_test.cc stream_test.cc stress_test.cc virtual_memory_test.cc)
target_link_libraries(runtime_test PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(runtime_test PRIVATE LIBRARY_DIR="$<TARGET_FILE_DIR:opapi>")
add_dependencies(runtime_test acl_op_compiler aclnn_ops_infer)

# This one forks for every case, so its own process must never touch the runtime.
foothill_runtime_test(runtime_process_test
  free_memory_test.cc limits_test.cc process_test.cc settings_test.cc teardown_test.cc
  threads_test.cc)
target_compile_definitions(runtime_process_test PRIVATE
  LOWEST_ISA="$<IF:$<BOOL:${FOOTHILL_ONLY_ISA}>,${FOOTHILL_ONLY_ISA},baseline>")

# The reader of cgroups is tested alone, on more layouts of files than a process could try.
foothill_runtime_test(runtime_system_memory_test
  system_memory_test.cc "${PROJECT_SOURCE_DIR}/src/cpu/system_memory.cc"
  "${PROJECT_SOURCE_DIR}/src/cpu/cgroup.cc" "${PROJECT_SOURCE_DIR}/src/base/environment.cc")
target_link_libraries(runtime_system_memory_test PRIVATE foothill_internal)

# This one replaces operator new.
foothill_runtime_test(runtime_out_of_memory_test out_of_memory_test.cc failing_new.cc)

# The build fails unless each public header compiles on its own, as C99 and as C++11.
set(include_dir "${PROJECT_SOURCE_DIR}/include")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${include_dir}" "${include_dir}/*.h")
add_library(header_check OBJECT)
foreach(header IN LISTS headers)
  foreach(extension c cc)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${header}.${extension}")
    file(CONFIGURE OUTPUT "${source}" CONTENT "#include \"${header}\"\ntypedef int not_empty;\n")
    target_sources(header_check PRIVATE "${source}")
  endforeach()
endforeach()
target_include_directories(header_check PRIVATE "${include_dir}")
target_compile_options(header_check PRIVATE -pedantic -Werror)
set_target_properties(header_check PROPERTIES
  C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 11 EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")  # which would find nothing new
  set_target_properties(header_check PROPERTIES EXCLUDE_FROM_ALL TRUE)
endif()
