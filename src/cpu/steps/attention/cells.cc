#include "cpu/steps/attention/cells.h"

namespace foothill::cpu::attention {

Cells::Cells(const Job& job, const Attention& kind)
    : shape_(job.step.inputs[Attention::kQuery].shape),
      keys_(job.step.inputs[Attention::kKey].shape[2]) {
  int64_t longest = shape_[3];
  if (IsPacked(job.step)) {
    const View& table = job.step.inputs[Attention::kSequences];
    starts_ = reinterpret_cast<const int64_t*>(job.launch.Address(table));
    sequences_ = table.shape[0] / Attention::kStarts - 1;
    longest = kind.packing.most_queries;
  }
  queries_ = std::min(longest, EvenSize(longest, kQueriesInRow, kQueriesInRow / 2));
  heads_ = std::min(shape_[2], kQueriesInRow / queries_);
  query_blocks_ = DivideUp(shape_[3], queries_) + sequences_ - 1;
}

Cell Cells::operator[](int64_t cell) const {
  const int64_t head_blocks = DivideUp(shape_[2], heads_);
  const int64_t rest = cell / query_blocks_;
  const int64_t block = query_blocks_ - 1 - cell % query_blocks_;
  int64_t number = 0;
  for (int64_t end = sequences_; end - number > 1;) {
    const int64_t middle = number + (end - number) / 2;
    (FirstBlockOf(middle) <= block ? number : end) = middle;
  }
  const Sequence sequence = SequenceAt(number);
  Range queries = BlockOf(sequence.queries.count, queries_, block - FirstBlockOf(number));
  queries.first += sequence.queries.first;
  return {rest / head_blocks, BlockOf(shape_[2], heads_, rest % head_blocks), queries, sequence};
}

Sequence Cells::SequenceAt(int64_t number) const {
  if (starts_ == nullptr) return {{0, shape_[3]}, {0, keys_}};
  const int64_t* starts = starts_ + number * Attention::kStarts;
  const auto range = [&](int start) {
    return Range{starts[start], starts[Attention::kStarts + start] - starts[start]};
  };
  return {range(Attention::kFirstQuery), range(Attention::kFirstKey),
          starts[Attention::kFirstScore]};
}

}  // namespace foothill::cpu::attention
