#include <algorithm>
#include <cmath>
#include <vector>

#include "aclnnop/aclnn_ctc_loss.h"
#include "aclnnop/aclnn_ctc_loss_backward.h"
#include "api/operator.h"
#include "plan/functions.h"

namespace foothill::loss {
namespace {

constexpr DTypeSet kCtcTypes = {DType::kFloat, DType::kDouble};
constexpr DTypeSet kLabelTypes = {DType::kInt64, DType::kInt32};

// The operands that the steps of the loss and of its gradient share.
class CtcOperands {
 public:
  Status Add(PlanBuilder& plan, const View& its_log_probs, const View& targets,
             const IntArray& frames, const IntArray& lengths, int64_t blank, const View& its_losses,
             const View& alphas) {
    FOOTHILL_TRY(CheckRank(its_log_probs, 2, 3));
    FOOTHILL_TRY(CheckRank(targets, 1, 2));
    if (its_log_probs.Empty()) {
      return Invalid("logProbs has shape ", its_log_probs.shape, "; expected at least one element");
    }
    is_batch_ = its_log_probs.shape.rank == 3;
    log_probs = Batched(its_log_probs, 1);
    const Shape& shape = log_probs.shape;
    if (blank < 0 || blank >= shape[2]) {
      return Invalid("blank is ", blank, "; expected a class in the range 0..", shape[2] - 1);
    }
    FOOTHILL_TRY(CheckLengths(frames, shape[0], "the number of frames in logProbs"));
    FOOTHILL_TRY(CheckLengths(lengths, targets.shape[targets.shape.rank - 1],
                              "the length of a row of targets"));
    FOOTHILL_TRY(ResolvePerSample(its_losses, &losses));
    FOOTHILL_TRY(CheckSameDType(alphas, log_probs));
    const auto longest = static_cast<uint64_t>(*std::max_element(lengths.begin(), lengths.end()));
    const auto width = static_cast<int64_t>((longest / 4 + 1) * 8);
    FOOTHILL_TRY(CheckShape(alphas, Shape::Of({shape[1], shape[0], width}),
                            "which is the samples, the frames and the padded states"));
    return AddLabels(plan, targets, frames, lengths);
  }

  // Checks a tensor that has an element for each sample.
  Status ResolvePerSample(const View& view, View* vector) const {
    FOOTHILL_TRY(CheckSameDType(view, log_probs));
    FOOTHILL_TRY(CheckShape(view, is_batch_ ? Shape::Of({log_probs.shape[1]}) : Shape(),
                            "one element for each sample of logProbs"));
    *vector = Batched(view, 0);
    return {};
  }

  // The view with an axis of samples.
  View Batched(const View& view, int axis) const { return is_batch_ ? view : view.Unsqueeze(axis); }

  View log_probs, labels, table, losses;

 private:
  Status CheckLengths(const IntArray& lengths, int64_t most, const char* reason) const {
    if (std::ssize(lengths) != log_probs.shape[1]) {
      return Invalid(lengths.name, " has ", lengths.size(), " elements; expected ",
                     log_probs.shape[1], ", one for each sample of logProbs");
    }
    for (const int64_t length : lengths) {
      if (length >= 0 && length <= most) continue;
      return Invalid(lengths.name, " holds ", length, "; expected a value from 0 to ", most, ", ",
                     reason);
    }
    return {};
  }

  Status AddLabels(PlanBuilder& plan, const View& targets, const IntArray& frames,
                   const IntArray& lengths) {
    const bool is_padded = targets.shape.rank == 2;
    if (is_padded && targets.shape[0] != std::ssize(lengths)) {
      return Invalid("targets has shape ", targets.shape, "; expected ", lengths.size(),
                     " rows, one for each sample of logProbs");
    }
    const int64_t count = targets.shape.Count();
    std::vector<int64_t> rows;
    int64_t next = 0;
    for (size_t n = 0; n < lengths.size() && next >= 0; ++n) {
      rows.insert(rows.end(), {frames[n], lengths[n], next});
      const int64_t step = is_padded ? targets.shape[1] : lengths[n];
      next = step > count - next ? -1 : next + step;
    }
    if (next != count) {
      return Invalid("targets has shape ", targets.shape,
                     "; expected as many labels as targetLengths adds up to");
    }
    FOOTHILL_TRY(plan.AddCopy(targets, DType::kInt64, &labels));
    labels = labels.Reshape(Shape::Of({count})).value_or(labels);
    return plan.AddLiteral(frames.name, rows, &table);
  }

  bool is_batch_ = true;
};

// out = gradient exp(logProbs) within the frames of each sample, which is the gradient but for the
// shares of the paths.
Status AddProbabilities(PlanBuilder& plan, const CtcOperands& ctc, const View& gradient,
                        bool zero_infinity, const View& out) {
  const Shape grid = out.shape.Without(2);
  const View frames = ctc.table.Slice(0, 0, grid[1], Ctc::kTableColumns);
  View frame, counts, factor;
  FOOTHILL_TRY(plan.AddCoordinates(grid, 0, &frame));
  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kBool, grid, &counts));
  FOOTHILL_TRY(plan.AddTemporary(out.name, out.dtype, grid, &factor));
  Program each(out.dtype);
  const Value loss = each.Load(ctc.losses);
  const Value is_within =
      Convert(each.Load(frame, DType::kInt64) < each.Load(frames, DType::kInt64), out.dtype);
  FOOTHILL_TRY(plan.Map(each,
                        {zero_infinity ? is_within & (loss != HUGE_VAL) : is_within,
                         Where(Abs(loss) < HUGE_VAL, each.Load(gradient), kNaN)},
                        {counts, factor}));
  counts = counts.Unsqueeze(2);
  factor = factor.Unsqueeze(2);
  Program p(out.dtype);
  const Value product = Exp(p.Load(ctc.log_probs)) * p.Load(factor);
  return plan.Map(p, Where(p.Load(counts, DType::kBool), product, 0), out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnCtcLoss, In(logProbs, kCtcTypes), In(targets, kLabelTypes),
                  Ints(inputLengths), Ints(targetLengths), Int(blank), Bool(zeroInfinity),
                  Out(negLogLikelihood, kCtcTypes), Out(logAlpha, kCtcTypes)) {
  CtcOperands ctc;
  FOOTHILL_TRY(ctc.Add(plan, logProbs, targets, inputLengths, targetLengths, blank,
                       negLogLikelihood, logAlpha));
  plan.Add(Ctc{blank}, {ctc.log_probs, ctc.labels, ctc.table}, {logAlpha, ctc.losses});
  return {};
}

FOOTHILL_OPERATOR(aclnnCtcLossBackward, In(gradOutput, kCtcTypes), In(logProbs, kCtcTypes),
                  In(targets, kLabelTypes), Ints(inputLengths), Ints(targetLengths),
                  In(negLogLikelihood, kCtcTypes), In(logAlpha, kCtcTypes), Int(blank),
                  Bool(zeroInfinity), Out(gradInput, kCtcTypes)) {
  CtcOperands ctc;
  View gradient;
  FOOTHILL_TRY(ctc.Add(plan, logProbs, targets, inputLengths, targetLengths, blank,
                       negLogLikelihood, logAlpha));
  FOOTHILL_TRY(ctc.ResolvePerSample(gradOutput, &gradient));
  FOOTHILL_TRY(CheckSameDType(gradInput, logProbs));
  FOOTHILL_TRY(CheckSameShape(gradInput, logProbs));
  const View out = ctc.Batched(gradInput, 1);
  FOOTHILL_TRY(AddProbabilities(plan, ctc, gradient, zeroInfinity, out));
  plan.Add(CtcBackward{blank},
           {ctc.log_probs, ctc.labels, ctc.table, logAlpha, ctc.losses, gradient}, {out});
  return {};
}

}  // namespace foothill::loss
