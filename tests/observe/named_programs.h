// What the files of faulty programs share. Each program makes one mistake, unless it is `mended`.
#pragma once

#include <map>
#include <string>

#include "program.h"

#define PROGRAM(name) \
  { #name, name }

inline aclrtStream stream = nullptr;
inline void* x = nullptr;  // 4 floats between 0 and 1
inline void* y = nullptr;  // room for 4 floats

inline constexpr size_t kGranule = size_t{2} << 20;

struct Physical {
  Physical() {
    aclrtPhysicalMemProp properties = {};
    properties.location.type = ACL_MEM_LOCATION_TYPE_DEVICE;
    Must(aclrtMallocPhysical(&handle, kGranule, &properties, 0));
  }
  ~Physical() { Must(aclrtFreePhysical(handle)); }

  aclrtDrvMemHandle handle = nullptr;
};

struct Mapping {
  explicit Mapping(const Physical& physical) {
    Must(aclrtReserveMemAddress(&address, kGranule, 0, nullptr, 0));
    Must(aclrtMapMem(address, kGranule, 0, physical.handle, 0));
  }
  ~Mapping() {
    Must(aclrtUnmapMem(address));
    Must(aclrtReleaseMemAddress(address));
  }

  void* address = nullptr;
};

// Runs the program that the first argument names, or else lists the names.
inline int RunProgram(const std::map<std::string, void (*)(bool)>& programs, int argc,
                      char** argv) {
  const auto program = programs.find(argc > 1 ? argv[1] : "");
  if (program == programs.end()) {
    for (const auto& [name, function] : programs) std::puts(name.c_str());
    return 2;
  }
  Must(aclInit(nullptr));
  Must(aclrtSetDevice(0));
  stream = NewStream();
  x = Upload({0.1F, 0.2F, 0.3F, 0.4F});
  y = Allocate(16);
  program->second(argc > 2);
  Must(aclrtDestroyStream(stream));
  Must(aclrtFree(x));
  Must(aclrtFree(y));
  Must(aclFinalize());
  return 0;
}
