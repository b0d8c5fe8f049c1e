find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS borrowed.cc core.cc)
target_link_libraries(_core PRIVATE ascendcl)
# An RPATH, unlike a RUNPATH, wins against another toolkit on LD_LIBRARY_PATH.
target_link_options(_core PRIVATE LINKER:--disable-new-dtags)
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/toolkit/lib64")
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)

if(FOOTHILL_WHEEL)
  install(TARGETS _core LIBRARY DESTINATION "${SKBUILD_PLATLIB_DIR}/foothill")
else()
  # The target is there for the linter.
  set_target_properties(_core PROPERTIES EXCLUDE_FROM_ALL TRUE)
endif()
