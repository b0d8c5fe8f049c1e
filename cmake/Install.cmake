# Lays out a toolkit as Ascend programs and their build scripts expect it.
install(TARGETS ascendcl nnopbase opapi acl_op_compiler LIBRARY DESTINATION lib64)
install(DIRECTORY include/ DESTINATION include)
install(FILES cmake/set_env.sh DESTINATION .)
install(FILES LICENSE DESTINATION share/foothill)

# Clients look for these folders, or for the headers and libraries inside them.
install(DIRECTORY DESTINATION compiler)
install(DIRECTORY DESTINATION opp)
install(CODE [[
  set(root "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
  foreach(folder runtime acllib)
    file(MAKE_DIRECTORY "${root}/${folder}")
    file(CREATE_LINK ../include "${root}/${folder}/include" SYMBOLIC)
    file(CREATE_LINK ../lib64 "${root}/${folder}/lib64" SYMBOLIC)
  endforeach()
  file(CREATE_LINK . "${root}/lib64/stub" SYMBOLIC)
]])
