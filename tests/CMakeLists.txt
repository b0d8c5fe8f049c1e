find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

add_subdirectory(install)
add_subdirectory(runtime)
add_subdirectory(observe)
add_subdirectory(ops)
add_subdirectory(cuda)
