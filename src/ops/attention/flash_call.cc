#include "ops/attention/flash_call.h"

#include <strings.h>

#include <algorithm>
#include <array>

#include "ops/matmul/factors.h"
#include "plan/checks.h"

namespace foothill {
namespace {

enum SparseMode : uint8_t { kDefaultMask, kAllMask, kTopLeftCausal, kBottomRightCausal, kBand };

Status CheckSparseMode(int64_t mode) {
  constexpr std::array kRefused = {"a prefix", "a compressed prefix",
                                   "split sequences that are causal from the bottom right",
                                   "split sequences that are causal from the top left"};
  if (mode >= kDefaultMask && mode <= kBand) return {};
  if (mode < 0 || mode > kBand + std::ssize(kRefused)) {
    return Invalid("sparseMode is ", mode, "; expected a value in the range 0..4");
  }
  return Invalid("sparseMode is ", mode, ", which asks for ", kRefused[mode - kBand - 1],
                 "; expected a value in the range 0..4");
}

Status CheckHeadWidth(const View& view, int64_t width) {
  if (width <= Attention::kMaxWidth) return {};
  return Invalid(view.name, " has shape ", view.shape, "; expected heads of at most ",
                 Attention::kMaxWidth, " elements");
}

View WithoutElements(View view) {
  view.shape = Shape::Of({0});
  view.strides = {};
  return view;
}

}  // namespace

Status FlashCall::Check() {
  FOOTHILL_TRY(ResolveLayout());
  FOOTHILL_TRY(ResolveSizes());
  FOOTHILL_TRY(CheckSparseMode(its_.sparse_mode));
  if (IsPacked()) {
    FOOTHILL_TRY(sequences_.Read(*its_.query_ends, *its_.key_ends, queries_, keys_));
  }
  FOOTHILL_TRY(IsPacked() ? CheckPackedMasks() : CheckMasks());
  return CheckDropout();
}

Status FlashCall::ResolveLayout() {
  if (IsPacked()) {
    layout_ = Layout::kTnd;
    if (strcasecmp(its_.layout, "TND") == 0) return {};
    return Invalid("inputLayout is \"", its_.layout, "\"; expected TND");
  }
  constexpr std::array kNames = {"BNSD", "BSND", "BSH", "SBH"};
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (strcasecmp(its_.layout, kNames[i]) != 0) continue;
    layout_ = static_cast<Layout>(i);
    return {};
  }
  return Invalid("inputLayout is \"", its_.layout, "\"; expected BNSD, BSND, BSH or SBH");
}

Status FlashCall::ResolveSizes() {
  const bool joins_heads = layout_ == Layout::kBsh || layout_ == Layout::kSbh;
  const int rank = joins_heads || IsPacked() ? 3 : 4;
  for (const View* view : {&its_.query, &its_.key, &its_.value}) {
    FOOTHILL_TRY(CheckRank(*view, rank, rank));
  }
  const Shape& q = its_.query.shape;
  const Shape& k = its_.key.shape;
  const Shape& v = its_.value.shape;
  const int batch_axis = layout_ == Layout::kSbh ? 1 : 0;
  const int length_axis = layout_ == Layout::kSbh || IsPacked() ? 0
                          : layout_ == Layout::kBnsd            ? 2
                                                                : 1;
  const int head_axis = layout_ == Layout::kBnsd || IsPacked() ? 1 : 2;
  const int64_t heads = its_.heads;
  if (joins_heads ? heads < 1 || q[2] % heads != 0 : heads != q[head_axis]) {
    return Invalid("headNum is ", heads, "; expected ", joins_heads ? "a divisor of " : "",
                   q[head_axis], ", since query has shape ", q);
  }
  const int64_t depth = joins_heads ? q[2] / heads : q[rank - 1];
  FOOTHILL_TRY(CheckHeadWidth(its_.query, depth));
  key_heads_ = !joins_heads ? k[head_axis] : depth == 0 ? heads : k[2] / depth;
  if (heads > 0 && (key_heads_ == 0 || heads % key_heads_ != 0)) {
    return Invalid("key has shape ", k, "; expected a number of heads that divides headNum, ",
                   heads);
  }
  batches_ = IsPacked() ? 1 : q[batch_axis];
  queries_ = q[length_axis];
  keys_ = k[length_axis];
  width_ = joins_heads ? v[2] / key_heads_ : v[rank - 1];
  FOOTHILL_TRY(CheckHeadWidth(its_.value, width_));
  const auto expected = [&](const Shape& shape, int64_t width) {
    return ShapeOf(shape[batch_axis] == 1 ? 1 : batches_, key_heads_, keys_, width);
  };
  FOOTHILL_TRY(CheckShape(its_.key, expected(k, depth), "to match query"));
  FOOTHILL_TRY(CheckShape(its_.value, expected(v, width_), "to match key"));
  // Strides of 0 allow any size, but neither the joined heads nor the band may overflow.
  constexpr int64_t kLongest = int64_t{1} << 50;
  if (ScoresShape().CountFits() && (!IsPacked() || Shape::Of({queries_, keys_}).CountFits()) &&
      std::max({heads, queries_, keys_}) < kLongest)
    return {};
  return Invalid("query and key make scores of shape ", ScoresShape(),
                 "; expected fewer than 2^63 of them, and fewer than 2^50 along an axis");
}

Status FlashCall::CheckMasks() const {
  if (its_.pse.Given()) {
    FOOTHILL_TRY(CheckCoversScores(its_.pse));
    if (its_.pse.shape[its_.pse.shape.rank - 1] != keys_) {
      return Invalid("pse has shape ", its_.pse.shape, "; expected a last axis of ", keys_,
                     ", the number of keys");
    }
  }
  return ReadsMask() ? CheckCoversScores(its_.mask) : Status();
}

Status FlashCall::CheckPackedMasks() const {
  if (!its_.pse.Empty()) {
    return Invalid("pse has shape ", its_.pse.shape, "; expected null, since inputLayout is TND");
  }
  const Shape& shape = its_.mask.shape;
  const Shape least = Shape::Of({sequences_.most_queries(), sequences_.most_keys()});
  if (!ReadsMask() || (shape.rank == 2 && shape[0] >= least[0] && shape[1] >= least[1])) return {};
  return Invalid("attenMask has shape ", shape, "; expected at least ", least,
                 ", the most queries and keys of a sequence");
}

Status FlashCall::CheckDropout() const {
  const double probability = its_.keep_probability;
  if (!(probability >= 0 && probability <= 1)) {
    return Invalid("keepProb is ", probability, "; expected a value from 0 to 1");
  }
  if (!Drops() || CountScores() == 0) return {};
  if (!its_.drop_mask.Given()) {
    return Invalid("dropMask is null; expected a tensor, since keepProb is ", probability);
  }
  const int64_t bytes = (CountScores() - 1) / 8 + 1;
  if (its_.drop_mask.shape.Count() >= bytes) return {};
  return Invalid("dropMask has shape ", its_.drop_mask.shape, "; expected at least ", bytes,
                 " elements, for ", CountScores(), " scores");
}

Status FlashCall::CheckCoversScores(const View& view) const {
  FOOTHILL_TRY(CheckRank(view, 2, 4));
  return CheckBroadcastsTo(view, {.name = "the scores", .shape = ScoresShape()});
}

Status FlashCall::CheckResult(const View& view) const {
  return CheckShape(view, ShapeOf(batches_, its_.heads, queries_, width_),
                    "to match query and value");
}

Status FlashCall::CheckStatistic(const View& view) const {
  return CheckShape(view,
                    IsPacked() ? ShapeOf(1, its_.heads, queries_, 8)
                               : Shape::Of({batches_, its_.heads, queries_, 8}),
                    "to match query");
}

int64_t FlashCall::CountScores() const {
  return IsPacked() ? its_.heads * sequences_.scores() : ScoresShape().Count();
}

bool FlashCall::ReadsMask() const { return its_.mask.Given() && its_.sparse_mode <= kAllMask; }

Attention::Band FlashCall::Band() const {
  if (!its_.mask.Given() || ReadsMask()) return {};
  const int64_t diagonal = its_.sparse_mode == kTopLeftCausal || IsPacked() ? 0 : keys_ - queries_;
  if (its_.sparse_mode != kBand) return {.high = diagonal};
  const int64_t most = std::max(queries_, keys_);
  return {diagonal - std::clamp(its_.tokens_before, -most, most),
          diagonal + std::clamp(its_.tokens_after, -most, most)};
}

Attention FlashCall::Kind(const PlanBuilder& plan) const {
  const auto scale = static_cast<float>(its_.scale);
  const double probability = its_.keep_probability;
  return {.scale = scale,
          .bias_scale = scale,
          .keep_scale = probability == 0 ? 0 : static_cast<float>(1 / probability),
          .band = Band(),
          .shares_keys = true,
          .packing = {std::max<int64_t>(sequences_.most_queries(), 1), sequences_.most_keys(),
                      IsPacked() && its_.sparse_mode != kTopLeftCausal, plan.NextLiteral()}};
}

Status FlashCall::AddInputs(PlanBuilder& plan, std::vector<View>* inputs) const {
  const auto for_each_batch = [&](const View& view) {
    Shape shape = view.shape;
    shape.sizes[0] = batches_;
    return view.BroadcastTo(shape);
  };
  const auto for_each_score = [&](const View& view, bool is_read) {
    if (!is_read) return WithoutElements(view);
    return Grouped(view.BroadcastTo(
        IsPacked() ? Shape::Of({1, its_.heads, view.shape[0], view.shape[1]}) : ScoresShape()));
  };
  View kept = WithoutElements(its_.drop_mask);
  if (Drops() && CountScores() > 0) {
    kept = its_.drop_mask;
    if (kept.strides != kept.Dense().strides) FOOTHILL_TRY(plan.AddCopy(kept, kept.dtype, &kept));
    kept.shape = Shape::Of({kept.shape.Count()});
    kept = kept.Dense();
  }
  View table = kAbsent;
  if (IsPacked()) FOOTHILL_TRY(sequences_.AddTable(plan, &table));
  *inputs = {AsQueries(its_.query),
             for_each_batch(AsKeys(its_.key)),
             for_each_batch(AsKeys(its_.value)),
             for_each_score(its_.pse, its_.pse.Given() && !IsPacked()),
             for_each_score(its_.mask, ReadsMask()),
             kept,
             table};
  return {};
}

View FlashCall::Grouped(View view) const {
  while (view.shape.rank < 4) view = view.Unsqueeze(0);
  view = SplitInParts(view, 1, view.shape[1] == 1 ? 1 : key_heads_);
  // A single query's heads are as good as several queries of one head, unless a band counts them.
  const bool turns = queries_ == 1 && !IsPacked() && !Band().HidesAny(its_.heads, keys_);
  return turns ? view.Transpose(2, 3) : view;
}

Shape FlashCall::ShapeOf(int64_t batches, int64_t heads, int64_t length, int64_t width) const {
  if (layout_ == Layout::kTnd) return Shape::Of({length, heads, width});
  if (layout_ == Layout::kBnsd) return Shape::Of({batches, heads, length, width});
  if (layout_ == Layout::kBsnd) return Shape::Of({batches, length, heads, width});
  return layout_ == Layout::kBsh ? Shape::Of({batches, length, heads * width})
                                 : Shape::Of({length, batches, heads * width});
}

View FlashCall::ByHeads(const View& view, int64_t heads) const {
  if (layout_ == Layout::kTnd) return view.Transpose(0, 1).Unsqueeze(0);
  if (layout_ == Layout::kBnsd) return view;
  if (layout_ == Layout::kBsnd) return view.Transpose(1, 2);
  const View by_batch = layout_ == Layout::kBsh ? view : view.Transpose(0, 1);
  return SplitInParts(by_batch, 2, heads).Transpose(1, 2);
}

}  // namespace foothill
