#pragma once

#include <cstdint>
#include <vector>

#include "base/status.h"
#include "base/view.h"
#include "ops/attention/sequences.h"
#include "plan/builder.h"

namespace foothill {

// The arguments that aclnnFlashAttentionScore shares with its gradient.
struct FlashArguments {
  const View& query;
  const View& key;
  const View& value;
  const View& pse;
  const View& drop_mask;
  const View& mask;
  double scale;
  double keep_probability;
  int64_t tokens_before;
  int64_t tokens_after;
  int64_t heads;
  const char* layout;
  int64_t sparse_mode;
  // Only the operators for the layout TND have these.
  const IntArray* query_ends = nullptr;
  const IntArray* key_ends = nullptr;
};

// Checks those arguments, and turns them and the call's other tensors into an Attention step's.
class FlashCall {
 public:
  explicit FlashCall(const FlashArguments& arguments) : its_(arguments) {}

  // This must succeed before anything else is called.
  Status Check();
  Status CheckResult(const View& view) const;
  // Of softmaxMax and softmaxSum.
  Status CheckStatistic(const View& view) const;

  bool HasQueries() const { return batches_ > 0 && its_.heads > 0 && queries_ > 0; }
  bool HasScores() const { return HasQueries() && keys_ > 0; }

  // The rest need HasQueries.

  // Comes right before AddInputs, whose literals it names.
  Attention Kind(const PlanBuilder& plan) const;
  Status AddInputs(PlanBuilder& plan, std::vector<View>* inputs) const;
  // A tensor in the call's layout, with the heads of the queries or of the keys, as a step has it.
  View AsQueries(const View& view) const { return Grouped(ByHeads(view, its_.heads)); }
  View AsKeys(const View& view) const { return ByHeads(view, key_heads_); }
  // The same for one of shape (B, N, Sq, any), or of a shape that broadcasts to such a one.
  View Grouped(View view) const;
  View AsStatistic(const View& view) const { return IsPacked() ? AsQueries(view) : Grouped(view); }

 private:
  enum class Layout : uint8_t { kBnsd, kBsnd, kBsh, kSbh, kTnd };

  bool IsPacked() const { return its_.query_ends != nullptr; }
  Status ResolveLayout();
  Status ResolveSizes();
  Status CheckMasks() const;
  Status CheckPackedMasks() const;
  Status CheckDropout() const;
  Status CheckCoversScores(const View& view) const;
  int64_t CountScores() const;
  bool ReadsMask() const;
  bool Drops() const { return its_.keep_probability < 1; }
  Attention::Band Band() const;
  Shape ScoresShape() const { return Shape::Of({batches_, its_.heads, queries_, keys_}); }
  Shape ShapeOf(int64_t batches, int64_t heads, int64_t length, int64_t width) const;
  // As (B, N, S, D).
  View ByHeads(const View& view, int64_t heads) const;

  FlashArguments its_;
  Layout layout_ = Layout::kBnsd;
  PackedSequences sequences_;
  int64_t batches_ = 0;
  int64_t key_heads_ = 0;
  int64_t queries_ = 0;
  int64_t keys_ = 0;
  int64_t width_ = 0;  // of the values
};

}  // namespace foothill
