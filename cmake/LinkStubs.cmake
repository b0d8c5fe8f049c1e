# In a toolkit, each folder `stub` is a link to lib64, which a wheel cannot hold. Clients link
# against that folder, and CMake also puts it on their run path, so its libraries must load too.
#
# The stub of libascendcl is a filter (see ld's --filter): it lists the symbols for the linker, and
# the loader takes them from the real library. The other libraries are empty, so copies will do.
add_custom_command(OUTPUT link_stub.c DEPENDS ascendcl VERBATIM
  COMMAND "${CMAKE_NM}" --dynamic --defined-only --portability $<TARGET_FILE:ascendcl>
          | sed "s/ .*/(void) { __builtin_trap()$<SEMICOLON> }/$<SEMICOLON> s/^/void /" > link_stub.c)
add_library(link_stub_symbols OBJECT link_stub.c)

# Further arguments are the folders, from each of which `lib64` leads to the real libraries.
function(foothill_link_stubs target lib64)
  add_library(${target} SHARED $<TARGET_OBJECTS:link_stub_symbols>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ascendcl LIBRARY_OUTPUT_DIRECTORY ${target}
    INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON LINKER_LANGUAGE C)
  file(CONFIGURE OUTPUT ${target}.options CONTENT "--filter=$ORIGIN/${lib64}/libascendcl.so\n")
  # From a file, since CMake's generators differ in how they escape a dollar sign.
  target_link_options(${target} PRIVATE "LINKER:@${PROJECT_BINARY_DIR}/${target}.options")
  foreach(folder IN LISTS ARGN)
    install(TARGETS ${target} nnopbase opapi acl_op_compiler hccl LIBRARY DESTINATION ${folder})
  endforeach()
endfunction()

foothill_link_stubs(link_stub .. lib64/stub)
foothill_link_stubs(deep_link_stub ../../../lib64 runtime/lib64/stub acllib/lib64/stub)
