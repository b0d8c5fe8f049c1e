add_subdirectory(install)
add_subdirectory(runtime)
add_subdirectory(observe)
add_subdirectory(ops)
