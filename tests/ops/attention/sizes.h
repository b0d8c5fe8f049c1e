#pragma once

#include <cstdint>

namespace foothill::test {

struct AttentionSizes {
  int64_t batches;
  int64_t key_heads;
  int64_t group;  // of the heads of queries that share a head of keys
  int64_t queries;
  int64_t keys;
  int64_t depth;  // of a query and a key
  int64_t width;  // of a value
};

}  // namespace foothill::test
