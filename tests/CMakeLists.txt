find_package(Python3 3.10 COMPONENTS Interpreter)

# For tests that start a program themselves.
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
add_compile_definitions(EMULATOR="${emulator}")

add_subdirectory(install)
add_subdirectory(runtime)
add_subdirectory(observe)
add_subdirectory(ops)
add_subdirectory(cuda)
