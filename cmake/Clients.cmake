# What the build scripts of clients look for, besides the headers and the libraries that they call.

# Clients include an operator's header from aclnnop or from aclnnop/level2.
set(FOOTHILL_FORWARDING_HEADERS "${PROJECT_BINARY_DIR}/forwarding/include")
file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include/aclnnop"
  "${PROJECT_SOURCE_DIR}/include/aclnnop/*.h")
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT "${FOOTHILL_FORWARDING_HEADERS}/aclnnop/level2/${header}"
    CONTENT "#include \"aclnnop/${header}\"\n")
endforeach()
target_include_directories(ascendcl INTERFACE "$<BUILD_INTERFACE:${FOOTHILL_FORWARDING_HEADERS}>")

# The driver's library, which clients link and do not call.
foothill_front_library(ascend_hal ascendcl)
set_target_properties(ascend_hal PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib64"
  INSTALL_RPATH "$ORIGIN")

add_executable(npu-smi tools/npu_smi.cc)
target_link_libraries(npu-smi PRIVATE ascendcl)
set_target_properties(npu-smi PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
  INSTALL_RPATH "$ORIGIN/../lib64")
set_target_properties(ascend_hal npu-smi PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
