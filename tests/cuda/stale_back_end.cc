// A CUDA back end from another build of Foothill.

#include <cstdlib>

extern "C" const char* FoothillCudaVersion() { return "0.0.9 (headers 0123456789abcdef)"; }

extern "C" void FoothillOpenCuda() { std::abort(); }
