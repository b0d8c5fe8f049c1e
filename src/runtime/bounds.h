#pragma once

#include <cstddef>

#include "base/address_range.h"
#include "base/status.h"
#include "runtime/runtime.h"

// Compares the addresses that work would use with the program's allocations, in every mode.
namespace foothill {

// An operator's tensor or workspace must lie within the allocation or registered range that
// `pointer` names, within mappings that lie side by side, or wholly in memory that the program has
// from elsewhere and that the back end can borrow. If it `may_overrun`, the allocation's slack
// counts too. `holder`, unless null, gets the allocation if that holds it all.
Status CheckOperand(Runtime& runtime, const char* name, const void* pointer,
                    const AddressRange& range, bool may_overrun, AddressRange* holder = nullptr);

// Where a side of a copy or a fill lies.
struct Place {
  bool ordinary = true;
  Device* device = nullptr;  // null for host memory
};

// Refuses a range that runs past the end of its block, or into memory that is freed or unmapped.
// `size` names its length.
Status Locate(Runtime& runtime, const char* name, const void* address, const char* size,
              size_t count, Place* place);

}  // namespace foothill
