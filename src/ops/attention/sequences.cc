#include "ops/attention/sequences.h"

#include <algorithm>

#include "plan/checks.h"

namespace foothill {
namespace {

// Gives the length of sequence i.
Status ReadSequenceLength(const IntArray& ends, size_t i, int64_t tokens, int64_t* length) {
  const int64_t begin = i == 0 ? 0 : ends[i - 1];
  if (ends[i] < begin || ends[i] > tokens) {
    return Invalid(ends.name, " holds ", ends[i], " at place ", i,
                   "; expected a running total in the range ", begin, "..", tokens);
  }
  *length = ends[i] - begin;
  return {};
}

}  // namespace

Status PackedSequences::Read(const IntArray& query_ends, const IntArray& key_ends, int64_t queries,
                             int64_t keys) {
  size_t count = query_ends.size();
  if (key_ends.size() != count) {
    return Invalid(key_ends.name, " has ", key_ends.size(), " values; expected ", count, ", as ",
                   query_ends.name, " has");
  }
  while (count > 0 && query_ends[count - 1] == 0 && key_ends[count - 1] == 0) --count;
  for (size_t i = 0; i < count; ++i) {
    int64_t its_queries = 0;
    int64_t its_keys = 0;
    FOOTHILL_TRY(ReadSequenceLength(query_ends, i, queries, &its_queries));
    FOOTHILL_TRY(ReadSequenceLength(key_ends, i, keys, &its_keys));
    most_queries_ = std::max(most_queries_, its_queries);
    most_keys_ = std::max(most_keys_, its_keys);
    Append(query_ends[i], key_ends[i]);
  }
  if (count == 0 || query_ends[count - 1] < queries) {
    Append(queries, count == 0 ? 0 : key_ends[count - 1]);
  }
  return {};
}

void PackedSequences::Append(int64_t query_end, int64_t key_end) {
  const auto last = starts_.end() - Attention::kStarts;
  const int64_t its_scores =
      (query_end - last[Attention::kFirstQuery]) * (key_end - last[Attention::kFirstKey]);
  starts_.insert(starts_.end(), {query_end, key_end, scores() + its_scores});
}

Status PackedSequences::AddTable(PlanBuilder& plan, View* table) const {
  return plan.AddLiteral("the sequences", starts_, table);
}

}  // namespace foothill
