#pragma once

#include <variant>

namespace foothill {

// A list of step kinds.
template <class... Members>
struct Kinds {
  using Variant = std::variant<Members...>;

  template <class... More>
  constexpr Kinds<Members..., More...> operator+(Kinds<More...> /*more*/) const {
    return {};
  }
};

// How a kind of step treats its operands. One that departs from these values has a `kTraits`.
struct Traits {
  bool in_place = true;      // an output may be the very same view as an input
  bool reads_part = false;   // which elements of the first input it reads depends on data
  bool writes_part = false;  // the same for the only output, whose other elements stay
};

}  // namespace foothill
