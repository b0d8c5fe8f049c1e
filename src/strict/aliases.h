#pragma once

#include <cstddef>
#include <cstdint>

#include "base/address_range.h"
#include "plan/backend.h"

// In strict mode a block has two addresses. The program gets one that the host cannot touch, or
// that can be guarded. Work uses the other, the block's alias, which is the back end's own.
namespace foothill::strict {

// Each of these turns a block of the back end into the program's view of it, which owns the block.
// The view of device memory and of a reservation has no memory behind it.
Status HideBlock(size_t bytes, size_t slack, Memory* memory);
Status HideReservation(size_t bytes, Memory* memory);
// The block is a shared mapping of this file, which the view maps again.
Status MapAgain(int file, size_t bytes, Memory* memory);

// As Backend::Pin, for a result of HideBlock.
Memory PinView(std::byte* start);

// Whether any of the addresses is set aside for views, live or freed.
bool IsInViews(const AddressRange& range);

// The address itself, unless it is in a live view or at its end.
std::byte* AliasOf(const void* address);

}  // namespace foothill::strict
