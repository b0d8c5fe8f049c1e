add_subdirectory(install)
add_subdirectory(runtime)
add_subdirectory(ops)
add_subdirectory(cuda)
