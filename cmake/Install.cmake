# Lays out a toolkit as Ascend programs and their build scripts expect it.
install(TARGETS foothill ascendcl nnopbase opapi acl_op_compiler hccl EXPORT foothill
  LIBRARY DESTINATION lib64)
install(TARGETS ${FOOTHILL_TORCH_NPU_LIBRARIES} hcomm ascend_hal npu-smi
  LIBRARY DESTINATION lib64 RUNTIME DESTINATION bin)
install(FILES python/site/sitecustomize.py DESTINATION python/site-packages)
install(DIRECTORY include "${FOOTHILL_FORWARDING_HEADERS}" DESTINATION .)
install(FILES cmake/set_env.sh DESTINATION .)
install(FILES LICENSE NOTICE DESTINATION share/foothill)
file(CONFIGURE OUTPUT ascend_toolkit_install.info CONTENT "version=${FOOTHILL_CANN_VERSION}\n")
install(FILES "${PROJECT_BINARY_DIR}/ascend_toolkit_install.info" DESTINATION .)

# Clients look for these folders, or for the headers and libraries inside them. A wheel can hold
# neither an empty folder nor a link.
file(CONFIGURE OUTPUT README CONTENT "Foothill keeps nothing here, but clients expect the folder.\n")
install(FILES "${PROJECT_BINARY_DIR}/README" DESTINATION compiler)
install(FILES "${PROJECT_BINARY_DIR}/README" DESTINATION opp)
if(FOOTHILL_WHEEL)
  install(DIRECTORY include "${FOOTHILL_FORWARDING_HEADERS}" DESTINATION runtime)
  install(DIRECTORY include "${FOOTHILL_FORWARDING_HEADERS}" DESTINATION acllib)
  include(cmake/LinkStubs.cmake)
else()
  install(CODE [[
    set(root "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
    foreach(folder runtime acllib)
      file(MAKE_DIRECTORY "${root}/${folder}")
      file(CREATE_LINK ../include "${root}/${folder}/include" SYMBOLIC)
      file(CREATE_LINK ../lib64 "${root}/${folder}/lib64" SYMBOLIC)
    endforeach()
    file(CREATE_LINK . "${root}/lib64/stub" SYMBOLIC)
  ]])
endif()

# Under share/, because Debian's CMake does not search lib64/.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(foothill-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT foothill NAMESPACE foothill:: FILE foothill-targets.cmake
  DESTINATION share/cmake/foothill)
file(CONFIGURE OUTPUT foothill-config.cmake
  CONTENT "include(\"\${CMAKE_CURRENT_LIST_DIR}/foothill-targets.cmake\")\n" @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/foothill-config.cmake"
  "${PROJECT_BINARY_DIR}/foothill-config-version.cmake" DESTINATION share/cmake/foothill)
configure_file(cmake/foothill.pc.in foothill.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/foothill.pc" DESTINATION share/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME "linux-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
