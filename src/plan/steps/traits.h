#pragma once

namespace foothill {

// How a kind of step treats its operands. One that departs from these values has a `kTraits`.
struct Traits {
  bool in_place = true;      // an output may be the very same view as an input
  bool reads_part = false;   // which elements of the first input it reads depends on data
  bool writes_part = false;  // the same for the only output, whose other elements stay
};

}  // namespace foothill
