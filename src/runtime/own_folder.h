#pragma once

#include <string>

namespace foothill {

// The folder of libascendcl.so, with a slash at its end. The libraries that it opens lie there. Its
// run path would not do, since a sanitizer's dlopen ignores that.
std::string OwnFolder();

}  // namespace foothill
