#pragma once

#include <cstdint>
#include <vector>

#include "base/status.h"
#include "plan/builder.h"
#include "plan/parameter.h"

namespace foothill {

// The sequences that the layout TND packs into one batch.
class PackedSequences {
 public:
  // The arrays are running totals of the lengths, up to `queries` and `keys`. The product of those
  // two fits in 63 bits.
  Status Read(const IntArray& query_ends, const IntArray& key_ends, int64_t queries, int64_t keys);

  // The most of any sequence that the arrays list.
  int64_t most_queries() const { return most_queries_; }
  int64_t most_keys() const { return most_keys_; }
  // Of one head, in all sequences.
  int64_t scores() const { return starts_.back(); }

  // Gives the input of an Attention step. The queries that no sequence has get one without keys.
  Status AddTable(PlanBuilder& plan, View* table) const;

 private:
  void Append(int64_t query_end, int64_t key_end);

  std::vector<int64_t> starts_ = {0, 0, 0};  // the rows of the table
  int64_t most_queries_ = 0;
  int64_t most_keys_ = 0;
};

}  // namespace foothill
