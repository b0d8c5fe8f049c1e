// With the channels as the first axis, each is a run of a Normalize step.

#include "ops/normalization/channels.h"

#include <algorithm>
#include <cstdlib>

#include "plan/checks.h"
#include "plan/widest_argument_type.h"

namespace foothill {
namespace {

// A plane of fewer elements is too short for vectors.
constexpr int64_t kSmallArea = 16;

int64_t AreaOf(const View& image) { return image.shape.Without(0).Without(0).Count(); }

// Whether neighbouring channels do.
bool SharesCacheLines(const View& image) {
  constexpr int64_t kCacheLine = 64;
  return image.strides[1] != 0 && std::abs(image.strides[1]) < kCacheLine / SizeOf(image.dtype);
}

// Presents images of one shape with the channels as the first axis. If the planes are small, the
// batch comes last, so that gathering the runs is one transposition.
class ChannelRuns {
 public:
  // The others may be absent.
  ChannelRuns(PlanBuilder& plan, const View& input, std::initializer_list<const View*> others)
      : plan_(plan),
        length_(input.shape.Count() / input.shape[1]),
        batch_axis_(AreaOf(input) < kSmallArea && std::abs(input.strides[1]) != 1
                        ? input.shape.rank - 1
                        : 1),
        are_columns_(WidestArgumentType(plan) == DType::kFloat && RunsAreColumns(Turned(input)) &&
                     std::ranges::all_of(others, [&](const View* image) {
                       return !image->Given() || RunsAreColumns(Turned(*image));
                     })) {}

  int64_t length() const { return length_; }
  bool are_columns() const { return are_columns_; }

  View Turned(View image) const {
    for (int axis = 0; axis < batch_axis_; ++axis) image = image.Transpose(axis, axis + 1);
    return image;
  }

  Status Read(const View& image, View* runs) const {
    *runs = Turned(image);
    return IsStaged(image) ? plan_.AddCopy(*runs, image.dtype, runs) : Status();
  }

  // add(runs) adds the step that writes the image, which may be absent.
  template <class Add>
  Status Write(const View& image, const Add& add) const {
    View runs = image.Given() ? Turned(image) : image;
    if (IsStaged(image))
      FOOTHILL_TRY(plan_.AddTemporary(image.name, image.dtype, runs.shape, &runs));
    add(runs);
    if (IsStaged(image)) plan_.Add(Copy{}, {runs}, {Turned(image)});
    return {};
  }

 private:
  // A step takes long rows one at a time, and would then fetch each shared line many times.
  bool IsStaged(const View& image) const {
    constexpr int64_t kLongRun = 1024;
    return !are_columns_ && length_ > kLongRun && SharesCacheLines(image);
  }

  PlanBuilder& plan_;
  int64_t length_;
  int batch_axis_;
  bool are_columns_;
};

}  // namespace

Status CheckPerChannel(const View& input, std::initializer_list<const View*> views) {
  FOOTHILL_TRY(CheckRank(input, 2, kMaxRank));
  for (const View* view : views) {
    if (!view->Given()) continue;
    FOOTHILL_TRY(CheckShape(*view, Shape::Of({input.shape[1]}), "one element for each channel"));
  }
  return {};
}

View Padded(View view, int rank) {
  while (view.Given() && view.shape.rank < rank) view = view.Unsqueeze(view.shape.rank);
  return view;
}

Status AddBatchTraining(PlanBuilder& plan, const View& input, const View& weight, const View& bias,
                        double eps, const View& out, const ChannelStatistics& statistics) {
  const ChannelRuns runs(plan, input, {&out});
  View x;
  FOOTHILL_TRY(runs.Read(input, &x));
  return runs.Write(out, [&](const View& y) {
    plan.Add(Normalize{runs.length(), true, eps}, {x, weight, bias},
             {y, statistics.mean, statistics.rstd, statistics.variance});
  });
}

Status AddChannelScaling(PlanBuilder& plan, const View& input, const View& mean, const View& scale,
                         const View& bias, const View& out) {
  if (input.Empty()) return {};
  if (const ChannelRuns runs(plan, input, {&out}); runs.are_columns()) {
    plan.Add(Normalize{runs.length()}, {runs.Turned(input), kAbsent, bias, mean, scale},
             {runs.Turned(out), kAbsent, kAbsent});
    return {};
  }
  if (AreaOf(input) >= kSmallArea && !SharesCacheLines(input) && !SharesCacheLines(out)) {
    const auto per_plane = [&](const View& view) {
      return view.Given() ? view.BroadcastTo(Shape::Of({input.shape[0], input.shape[1]})) : view;
    };
    plan.Add(Normalize{AreaOf(input)},
             {input, kAbsent, per_plane(bias), per_plane(mean), per_plane(scale)},
             {out, kAbsent, kAbsent});
    return {};
  }
  const int rank = input.shape.rank - 1;
  const View per_channel[] = {Padded(mean, rank), Padded(scale, rank), Padded(bias, rank)};
  Program p(scale.dtype);
  const Value scaled = (p.Load(input) - p.Load(per_channel[0])) * p.Load(per_channel[1]);
  return plan.Map(p, bias.Given() ? scaled + p.Load(per_channel[2]) : scaled, out);
}

Status AddBatchGradients(PlanBuilder& plan, const View& gradient, const View& input,
                         const View& mean, const View& rstd, const View& weight,
                         const std::array<View, 3>& gradients) {
  if (std::ranges::all_of(gradients, &View::Empty)) return {};
  if (input.Empty()) {
    for (const View& view : gradients) plan.Add(Fill{}, {}, {view});
    return {};
  }
  const int rank = input.shape.rank;
  const ChannelRuns runs(plan, input, {&gradient, &gradients.front()});
  View dy, x;
  FOOTHILL_TRY(runs.Read(gradient, &dy));
  FOOTHILL_TRY(runs.Read(input, &x));
  return runs.Write(gradients[0], [&](const View& dx) {
    plan.Add(NormalizeBackward{1, true},
             {dy, x, Padded(mean, rank), Padded(rstd, rank), Padded(weight, rank)},
             {dx, Padded(gradients[1], rank), Padded(gradients[2], rank)});
  });
}

Status UpdateRunning(PlanBuilder& plan, const View& running, double momentum, Program& p,
                     const Value& statistic) {
  if (!running.Given()) return {};
  return plan.Map(p, p.Load(running) * (1 - momentum) + statistic * momentum, running);
}

}  // namespace foothill
