find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
# Given a version, find_package would refuse every later major version too.
find_package(nanobind CONFIG REQUIRED)
if(nanobind_VERSION VERSION_LESS 2.5)
  message(FATAL_ERROR "nanobind is ${nanobind_VERSION}; expected 2.5 or newer")
endif()

nanobind_add_module(_core NB_SUPPRESS_WARNINGS NB_DOMAIN foothill borrowed.cc core.cc)
target_link_libraries(_core PRIVATE ascendcl)
# An RPATH, unlike a RUNPATH, wins against another toolkit on LD_LIBRARY_PATH.
target_link_options(_core PRIVATE LINKER:--disable-new-dtags)
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/toolkit/lib64")
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)

# `foothill run` has the loader ask this library where the toolkit's libraries are.
add_library(foothill_audit MODULE audit.c)
get_target_property(libraries foothill INTERFACE_LINK_LIBRARIES)
list(APPEND libraries hcomm ascend_hal ${FOOTHILL_TORCH_NPU_LIBRARIES})
list(TRANSFORM libraries REPLACE ".+" "\"lib\\0.so\"")
list(JOIN libraries "," libraries)
target_compile_definitions(foothill_audit PRIVATE "FOOTHILL_LIBRARIES=${libraries}")
target_link_libraries(foothill_audit PRIVATE ${CMAKE_DL_LIBS})
add_library(foothill_exit_audit MODULE exit_audit.c)
set(audits foothill_audit foothill_exit_audit)
set_target_properties(${audits} PROPERTIES UNITY_BUILD OFF)

if(FOOTHILL_WHEEL)
  install(TARGETS ${audits} LIBRARY DESTINATION lib64)
  install(TARGETS _core LIBRARY DESTINATION "${SKBUILD_PLATLIB_DIR}/foothill")
else()
  # The targets are there for the linter.
  set_target_properties(_core ${audits} PROPERTIES EXCLUDE_FROM_ALL TRUE)
endif()
