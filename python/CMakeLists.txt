find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS borrowed.cc core.cc)
target_link_libraries(_core PRIVATE ascendcl)
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/toolkit/lib64")
install(TARGETS _core LIBRARY DESTINATION foothill)
