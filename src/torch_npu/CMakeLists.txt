# The libraries that torch-npu needs besides the usual ones. Calls that only refuse are kept here, so
# that any other program that needs one still fails to link.
function(foothill_torch_npu_library name)
  add_library(${name} SHARED ${ARGN})
  target_link_libraries(${name} PRIVATE foothill_internal ascendcl ${CMAKE_DL_LIBS})
  target_link_options(${name} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endfunction()

foothill_torch_npu_library(ge_runner absent_calls.cc graph_compiler.cc on_load.cc)
foothill_front_library(graph ascendcl)
foothill_front_library(acl_tdt_channel ascendcl)

# The client looks for an operator in this library last.
add_custom_command(OUTPUT absent_operators.inc VERBATIM
  DEPENDS ascendcl operators.txt absent_operators.cmake
  COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" -DLIBRARY=$<TARGET_FILE:ascendcl>
          -DOUTPUT=absent_operators.inc -P "${CMAKE_CURRENT_SOURCE_DIR}/absent_operators.cmake")
foothill_torch_npu_library(aclnn_ops_infer absent_operators.cc absent_operators.inc)
target_include_directories(aclnn_ops_infer PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
# It has nothing to optimise, and the linter runs before its list exists.
target_compile_options(aclnn_ops_infer PRIVATE -O0)
set_target_properties(aclnn_ops_infer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_custom_target(torch_npu_libraries)
add_dependencies(torch_npu_libraries ${FOOTHILL_TORCH_NPU_LIBRARIES})
