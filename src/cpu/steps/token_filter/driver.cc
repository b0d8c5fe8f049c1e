// Vector passes find a bound below which no token can stay, and only the tokens above it are
// sorted. For k, the row is dealt into 4 k groups, and the bound is the k-th greatest of their
// maxima, which leaves little more than k tokens. For p alone, the bound falls from the greatest
// logit until the tokens above it weigh enough. A token of -Inf is never listed, since dropping it
// changes nothing.

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <functional>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/token_filter/kernels.h"
#include "cpu/threads.h"
#include "math/order.h"

namespace foothill::cpu {
namespace {

// The rows that can be worked on at once.
int64_t TokenShares(const Step& step) {
  return std::min<int64_t>(step.inputs[0].shape[0], WantedThreadCount());
}

// A share has a key, two floats and a position for each token.
int64_t TokenShareBytes(const Step& step) {
  return RoundUp(step.inputs[0].shape[1], kTokenStep) * 20;
}

class TokenRow {
 public:
  TokenRow(const Job& job, const TokenFilter& kind, std::byte* space, Arena arena)
      : step_(job.step),
        kind_(kind),
        kernels_(job.kernels.token_filter),
        length_(step_.inputs[0].shape[1]),
        padded_(RoundUp(length_, kTokenStep)),
        keys_(reinterpret_cast<int64_t*>(space)),
        values_(reinterpret_cast<float*>(keys_ + padded_)),
        spare_(values_ + padded_),
        positions_(reinterpret_cast<int32_t*>(spare_ + padded_)),
        logits_(job, step_.inputs[0], DType::kFloat, Use::kRead, arena),
        ks_(job, step_.inputs[1], DType::kInt32, Use::kRead, arena, 1),
        ps_(job, step_.inputs[2], DType::kFloat, Use::kRead, arena, 1),
        noise_(job, step_.inputs[3], DType::kFloat, Use::kRead, arena),
        filtered_(job, step_.outputs[0], DType::kFloat, Use::kWrite, arena),
        choices_(job, step_.outputs[1], DType::kInt64, Use::kWrite, arena, 1) {}

  void Run(int64_t row) {
    Read(logits_, row, length_, values_);
    const int64_t k = NumberOf<int32_t>(ks_, row, 0);
    const double p = NumberOf<float>(ps_, row, 1);
    const bool has_k = k >= 1 && k <= std::min(length_, kind_.largest_k);
    const bool filters = has_k || p < 1;
    if (has_k) KeepGreatest(k);
    if (p < 1) KeepNucleus(p, has_k ? WeightOfListed() : ListNucleus(p));
    const bool chooses = !step_.outputs[1].Empty();
    // This comes first, since the filtered logits may take the place of the noise.
    if (chooses) {
      int64_t choice = filters ? ChooseListed(row) : Choose(row, length_);
      choices_.Write({row}, &choice);
    }
    if (step_.outputs[0].Empty()) return;
    if (chooses && filters) Read(logits_, row, length_, values_);
    WriteFiltered(row, filters);
  }

 private:
  using Use = RowMajorBuffer::Use;
  static constexpr int64_t kPiece = RowMajorBuffer::kCapacity;

  template <class T>
  static T NumberOf(RowMajorBuffer& buffer, int64_t row, T if_absent) {
    const std::byte* const data = buffer.Read({row}).data;
    if (data != nullptr) std::memcpy(&if_absent, data, sizeof(T));
    return if_absent;
  }

  static void Pad(float* values, int64_t count) {
    std::fill(values + count, values + RoundUp(count, kTokenStep), -HUGE_VALF);
  }

  // Reads the first `count` elements of a row.
  void Read(RowMajorBuffer& buffer, int64_t row, int64_t count, float* to) const {
    for (int64_t done = 0; done < count; done += kPiece) {
      const Patch patch = {row * length_ + done, 1, std::min(kPiece, count - done)};
      std::memcpy(to + done, buffer.Read(patch).data, patch.columns * sizeof(float));
    }
    Pad(to, count);
  }

  float Greatest(const float* values, int64_t count) const {
    std::array<float, kTokenStep> maxima;
    kernels_.group_maxima(values, RoundUp(count, kTokenStep), kTokenStep, maxima.data());
    return *std::ranges::max_element(maxima);
  }

  // The high half of a key orders the logits, and its low half the positions of equal ones.
  uint32_t Flipped(uint32_t position) const { return kind_.keeps_ties ? position : ~position; }
  int64_t PositionOf(int64_t key) const { return Flipped(static_cast<uint32_t>(key)); }
  static float LogitOf(int64_t key) { return math::KeyAt<float>(key >> 32); }
  double WeightOf(int64_t key) const {
    const double logit = LogitOf(key);
    const double greatest = LogitOf(keys_[0]);
    return logit == greatest ? 1 : std::exp(logit - greatest);
  }

  // Lists the keys of the tokens from `bound` up.
  void List(float bound) {
    listed_ = kernels_.sift(values_, padded_, std::max(bound, -FLT_MAX), positions_);
    for (int64_t i = 0; i < listed_; ++i) {
      const float logit = values_[positions_[i]];
      keys_[i] = math::OrdinalOf(std::isnan(logit) ? HUGE_VALF : logit) * (int64_t{1} << 32) +
                 Flipped(positions_[i]);
    }
  }
  void SortListed() { std::sort(keys_, keys_ + listed_, std::greater()); }

  void KeepGreatest(int64_t k) {
    const int64_t groups = std::min(RoundUp(4 * k, kTokenStep), padded_);
    kernels_.group_maxima(values_, padded_, groups, spare_);
    std::nth_element(spare_, spare_ + k - 1, spare_ + groups, std::greater());
    List(spare_[k - 1]);
    if (listed_ > k) {
      std::nth_element(keys_, keys_ + k - 1, keys_ + listed_, std::greater());
      const auto ties = [last = keys_[k - 1] >> 32](int64_t key) { return key >> 32 == last; };
      listed_ = kind_.keeps_ties ? std::partition(keys_ + k, keys_ + listed_, ties) - keys_ : k;
    }
    SortListed();
  }

  double WeightOfListed() const {
    double total = 0;
    for (int64_t i = 0; i < listed_; ++i) total += WeightOf(keys_[i]);
    return total;
  }

  // Lists at least the tokens that p keeps, and returns the weight of the whole row.
  double ListNucleus(double p) {
    const float greatest = Greatest(values_, length_);
    const double total = kernels_.mass(values_, padded_, greatest, -FLT_MAX);
    // All the tokens beyond the last depth together weigh less than 1 - p can be.
    float depth = 1;
    while (depth < 64 && kernels_.mass(values_, padded_, greatest, greatest - depth) < p * total) {
      depth += 1 + std::floor(depth / 8);
    }
    List(greatest - depth);
    SortListed();
    return total;
  }

  void KeepNucleus(double p, double total) {
    int64_t kept = 0;
    for (double before = 0; kept < listed_ && (kept == 0 || before < p * total); ++kept) {
      before += WeightOf(keys_[kept]);
    }
    listed_ = kept;
  }

  void WriteFiltered(int64_t row, bool filters) {
    if (filters) {
      // The array lets the compiler use vectors.
      std::array<float, kTokenStep> dropped;
      dropped.fill(-HUGE_VALF);
      for (int64_t i = 0; i < padded_; i += kTokenStep) {
        std::memcpy(spare_ + i, dropped.data(), sizeof(dropped));
      }
      for (int64_t i = 0; i < listed_; ++i) {
        spare_[PositionOf(keys_[i])] = values_[PositionOf(keys_[i])];
      }
    }
    for (int64_t done = 0; done < length_; done += kPiece) {
      filtered_.Write({row * length_ + done, 1, std::min(kPiece, length_ - done)},
                      (filters ? spare_ : values_) + done);
    }
  }

  // The place of the winner among the first `count` values.
  int64_t Choose(int64_t row, int64_t count) {
    const float* scores = values_;
    if (!step_.inputs[3].Empty()) {
      Read(noise_, row, count, spare_);
      kernels_.score(values_, RoundUp(count, kTokenStep), Greatest(values_, count),
                     static_cast<float>(kind_.eps), spare_);
      Pad(spare_, count);
      scores = spare_;
    }
    kernels_.sift(scores, RoundUp(count, kTokenStep), Greatest(scores, count), positions_);
    return positions_[0];
  }

  // It overwrites the values.
  int64_t ChooseListed(int64_t row) {
    if (listed_ == 0) return 0;
    std::transform(keys_, keys_ + listed_, values_, LogitOf);
    Pad(values_, listed_);
    return PositionOf(keys_[Choose(row, listed_)]);
  }

  const Step& step_;
  const TokenFilter& kind_;
  const TokenFilterKernels& kernels_;
  int64_t length_;
  int64_t padded_;
  int64_t* keys_;
  float* values_;
  float* spare_;
  int32_t* positions_;
  int64_t listed_ = 0;
  RowMajorBuffer logits_;
  RowMajorBuffer ks_;
  RowMajorBuffer ps_;
  RowMajorBuffer noise_;
  RowMajorBuffer filtered_;
  RowMajorBuffer choices_;
};

}  // namespace

void Run(const Job& job, const TokenFilter& kind) {
  const Shape& shape = job.step.inputs[0].shape;
  const int64_t shares = TokenShares(job.step);
  const auto start = [&](int64_t share) {
    return share * (shape[0] / shares) + std::min(share, shape[0] % shares);
  };
  job.threads.Split(shares, DivideUp(kGrain, shape.Count() / shares),
                    [&](int64_t begin, int64_t end, std::byte* scratch) {
                      TokenRow tokens(job, kind, job.Scratch() + begin * TokenShareBytes(job.step),
                                      Arena(scratch));
                      for (int64_t row = start(begin); row < start(end); ++row) tokens.Run(row);
                    });
}

int64_t ScratchBytes(const Step& step, const TokenFilter& /*kind*/) {
  return TokenShares(step) * TokenShareBytes(step);
}

}  // namespace foothill::cpu
