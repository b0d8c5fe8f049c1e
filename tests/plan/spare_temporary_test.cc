#include <gtest/gtest.h>

#include <utility>

#include "cpu/memory.h"

namespace foothill::cpu {
namespace {

constexpr size_t kLargeTemporary = size_t{8} << 20;

// Whether a temporary of this size still holds the mark of the one before it. New pages hold zeros.
bool IsReused(size_t bytes) {
  Memory memory;
  EXPECT_TRUE(AllocateTemporary(bytes, &memory).ok());
  return std::exchange(*memory, std::byte{1}) == std::byte{1};
}

TEST(SpareTemporary, ServesTheNextLaunchOfAboutItsSize) {
  FreeSpareTemporary();
  EXPECT_FALSE(IsReused(kLargeTemporary));
  EXPECT_TRUE(IsReused(kLargeTemporary));
  EXPECT_TRUE(IsReused(kLargeTemporary * 3 / 4));
  EXPECT_FALSE(IsReused(kLargeTemporary + 1));
  EXPECT_FALSE(IsReused(kLargeTemporary / 4));
}

TEST(SpareTemporary, TakesNoMemoryFromTheProgram) {
  const size_t free = FreeMemory();
  IsReused(kLargeTemporary);
  EXPECT_EQ(FreeMemory(), free);
  EXPECT_FALSE(IsReused(kLargeTemporary));
  MemoryShare everything;
  EXPECT_TRUE(everything.Take(free, Purpose::kDeviceMemory).ok());
}

}  // namespace
}  // namespace foothill::cpu
