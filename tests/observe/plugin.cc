// The library that loader.cc opens.
#include "acl/acl.h"

extern "C" void FreeInPlugin(void* block) { aclrtFree(block); }
