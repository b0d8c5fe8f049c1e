# Included in llama.cpp's project. The Python package asks for the helper library of llama.cpp's
# command-line tools, which is slow to compile and which it never loads.
set(LLAMA_BUILD_COMMON OFF)
