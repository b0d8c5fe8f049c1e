#pragma once

#include <cstddef>
#include <cstdint>

#include "base/status.h"
#include "plan/plan.h"

// A call is refused if it would write two results to one byte. Views that are interleaved but share
// no byte are accepted.
namespace foothill {

// Checks that no two elements of a view that is written have the same address.
Status CheckDistinctElements(const View& view);

// Checks that two of the plan's outputs, whose slots have these addresses, share no byte. It is
// exact, and too slow for every call.
Status CheckDisjoint(const Plan& plan, const View& a, uintptr_t a_base, const View& b,
                     uintptr_t b_base);

// The same for every pair of outputs. address_of(slot) may be null, which overlaps nothing.
template <class AddressOf>
Status CheckDisjointOutputs(const Plan& plan, const AddressOf& address_of) {
  for (size_t i = 1; i < plan.written.size(); ++i) {
    const Plan::Output& b = plan.written[i];
    const auto b_base = reinterpret_cast<uintptr_t>(address_of(b.slot));
    for (size_t j = 0; j < i; ++j) {
      const Plan::Output& a = plan.written[j];
      const auto a_base = reinterpret_cast<uintptr_t>(address_of(a.slot));
      if (a_base + a.bytes.end <= b_base + b.bytes.begin ||
          b_base + b.bytes.end <= a_base + a.bytes.begin || a_base == 0 || b_base == 0) {
        continue;
      }
      FOOTHILL_TRY(
          CheckDisjoint(plan, plan.arguments[a.slot], a_base, plan.arguments[b.slot], b_base));
    }
  }
  return {};
}

}  // namespace foothill
