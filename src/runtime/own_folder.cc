#include "runtime/own_folder.h"

#include <dlfcn.h>

namespace foothill {

std::string OwnFolder() {
  static constexpr char kInside = 0;
  Dl_info self = {};
  const std::string path = dladdr(&kInside, &self) != 0 ? self.dli_fname : "";
  return path.substr(0, path.rfind('/') + 1);
}

}  // namespace foothill
