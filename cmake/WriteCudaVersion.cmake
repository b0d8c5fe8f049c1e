# usage: cmake -DHEADERS=LIST -DRELEASE=VERSION -DOUTPUT=FILE -P WriteCudaVersion.cmake
# Writes the source of BuildVersion, which src/cuda/entry.h declares.
cmake_minimum_required(VERSION 3.24)

foreach(header IN LISTS HEADERS)
  file(SHA256 "${header}" hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 digest "${hashes}")
string(SUBSTRING ${digest} 0 16 digest)

string(CONFIGURE [[
#include <version>

#define FOOTHILL_QUOTE(text) #text
#define FOOTHILL_TEXT(macro) FOOTHILL_QUOTE(macro)

namespace foothill::cuda {

const char* BuildVersion() {
  return "@RELEASE@ (headers @digest@"
#ifdef _GLIBCXX_USE_CXX11_ABI
         ", _GLIBCXX_USE_CXX11_ABI=" FOOTHILL_TEXT(_GLIBCXX_USE_CXX11_ABI)
#endif
#ifdef _GLIBCXX_DEBUG
         ", _GLIBCXX_DEBUG"
#endif
#ifdef _LIBCPP_ABI_VERSION
         ", _LIBCPP_ABI_VERSION=" FOOTHILL_TEXT(_LIBCPP_ABI_VERSION)
#endif
         ")";
}

}  // namespace foothill::cuda
]] source @ONLY)
file(WRITE "${OUTPUT}" "${source}")
