// The benchmark's caller, on an operator that records what it is given.

#include "bench/caller.cc"

#include <gtest/gtest.h>

#include <bit>
#include <cstdlib>
#include <vector>

namespace {

std::vector<double> received;
std::vector<uint64_t> allocated;
uint64_t wanted = 0;
int waits = 0;

// It has more integers than either processor has registers for them.
aclnnStatus Plan(int64_t a, double b, bool c, float d, int8_t e, int32_t f, int64_t g, int64_t h,
                 double i, int64_t j, int64_t k, int8_t l, bool m, uint64_t* size,
                 aclOpExecutor** /*executor*/) {
  received = {1.0 * a, b,       1.0 * c, d,       1.0 * e, 1.0 * f, 1.0 * g,
              1.0 * h, 1.0 * i, 1.0 * j, 1.0 * k, 1.0 * l, 1.0 * m};
  *size = wanted += 100;
  return ACL_SUCCESS;
}

aclnnStatus Launch(void* workspace, uint64_t size, aclOpExecutor*, aclrtStream) {
  return workspace != nullptr && size == wanted ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError Allocate(void** memory, size_t size, aclrtMemMallocPolicy) {
  allocated.push_back(size);
  *memory = std::malloc(size);
  return ACL_SUCCESS;
}

aclError Free(void* memory) {
  std::free(memory);
  return ACL_SUCCESS;
}

aclError Wait(aclrtStream) {
  ++waits;
  return ACL_SUCCESS;
}

TEST(Caller, PassesMixedArgumentsAndTheWorkspaceThatEachCallAsksFor) {
  const auto single = std::bit_cast<double>(uint64_t{std::bit_cast<uint32_t>(2.5F)});
  Call call = {.plan = reinterpret_cast<void (*)()>(Plan),
               .launch = Launch,
               .allocate = Allocate,
               .free = Free,
               .wait = Wait,
               .stream = nullptr,
               .reals = {1.5, single, 3.5},
               .words = {10, 1, -uint64_t{2}, -uint64_t{3}, 4, 5, 6, 7, -uint64_t{8}, 1},
               .word_count = 10,
               .workspace = nullptr,
               .workspace_bytes = 0};
  EXPECT_EQ(Repeat(&call, 2, false), ACL_SUCCESS);
  EXPECT_EQ(received, (std::vector<double>{10, 1.5, 1, 2.5, -2, -3, 4, 5, 3.5, 6, 7, -8, 1}));
  EXPECT_EQ(waits, 1);

  wanted = 0;
  EXPECT_EQ(Repeat(&call, 3, true), ACL_SUCCESS);
  EXPECT_EQ(allocated, (std::vector<uint64_t>{100, 200, 300}));
  EXPECT_EQ(waits, 4);
  Free(call.workspace);
}

}  // namespace
