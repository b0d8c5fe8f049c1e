file(GLOB family_calls CONFIGURE_DEPENDS families/*.cc)
add_library(calls MODULE calls.cc ${family_calls})
target_include_directories(calls PRIVATE .)
target_link_libraries(calls PRIVATE opapi)

add_library(native MODULE native.cc)
target_link_libraries(native PRIVATE foothill_highway)
target_compile_options(native PRIVATE -march=native)
target_compile_definitions(native PRIVATE
  HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES VQSORT_ONLY_STATIC=1
  HWY_WANT_AVX3_ZEN4)  # or it would take the slow form of compress on AMD processors

# oneDNN needs conda-forge's own C++ library, so it gets an environment of its own.
set(onednn "${FOOTHILL_DEPS_DIR}/onednn")
if(FOOTHILL_CONDA AND NOT EXISTS "${onednn}/lib/libdnnl.so")
  foothill_conda_install("${onednn}" "onednn>=3")
endif()
