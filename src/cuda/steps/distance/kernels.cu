// A team takes a pair of points, and for the gradient a thread takes one coordinate of a point.
// Differences are rounded to the compute type, and all else is done in double.

#include <cmath>

#include "cuda/device/each.h"
#include "cuda/device/locator.h"
#include "cuda/device/tensor.h"
#include "cuda/device/wide_sum.h"
#include "plan/widest_float_type.h"

namespace foothill::cuda {
namespace {

// A stack of matrices.
struct Matrices : Numbers {
  Matrices(const Job& job, const View& view)
      : Numbers(job, view),
        stack(view.shape, (1U << Max(view.shape.rank - 2, 0)) - 1, {view}),
        row_stride(view.shape.rank < 2 ? 0 : view.strides[view.shape.rank - 2] * size),
        column_stride(view.strides[view.shape.rank - 1] * size) {}

  FOOTHILL_DEVICE int64_t Offset(int64_t matrix, int64_t row, int64_t column) const {
    return stack(matrix)[0] + row * row_stride + column * column_stride;
  }
  FOOTHILL_DEVICE double Get(int64_t matrix, int64_t row, int64_t column) const {
    return Read<double>(Offset(matrix, row, column));
  }

  BasicLocator<1> stack;
  int64_t row_stride;
  int64_t column_stride;
};

struct Points {
  explicit Points(const Job& job)
      : first(job, job.step.inputs[0]),
        second(job, job.step.inputs[1]),
        rows(job.step.inputs[0].shape[job.step.inputs[0].shape.rank - 2]),
        columns(job.step.inputs[1].shape[job.step.inputs[1].shape.rank - 2]),
        depth(job.step.inputs[0].shape[job.step.inputs[0].shape.rank - 1]),
        in_float(WidestFloatType(job.step) == DType::kFloat) {}

  FOOTHILL_DEVICE double Difference(int64_t matrix, int64_t row, int64_t column, int64_t k) const {
    const double a = first.Get(matrix, row, k);
    const double b = second.Get(matrix, column, k);
    return in_float ? static_cast<float>(a) - static_cast<float>(b) : a - b;
  }

  Matrices first;
  Matrices second;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  bool in_float;
};

}  // namespace

void Run(const Job& job, const Distance& kind) {
  constexpr int64_t kTermsPerThread = 8;
  const Points points(job);
  const Matrices out(job, job.step.outputs[0]);
  const double power = kind.power;
  const bool condensed = kind.condensed;
  const auto measure = FOOTHILL_KERNEL_LAMBDA(const Team& team) {
    const int64_t column = team.line % points.columns;
    const int64_t row = team.line / points.columns % points.rows;
    const int64_t matrix = team.line / points.columns / points.rows;
    const bool is_wanted = !condensed || column > row;
    const auto join = [&](double a, double b) {
      return power < HUGE_VAL || std::isnan(a + b) ? a + b : std::fmax(a, b);
    };
    double total = 0;
    team.Share(is_wanted ? points.depth : 0, [&](int64_t k) {
      double term = std::fabs(points.Difference(matrix, row, column, k));
      if (power == 0) {
        term = term == 0 ? 0 : 1;
      } else if (power != 1 && power < HUGE_VAL) {
        term = power == 2 ? term * term : std::pow(term, power);
      }
      total = join(total, term);
    });
    total = team.Reduce(total, 0.0, join);
    if (!team.Leads() || !is_wanted) return;
    if (power != 0 && power != 1 && power < HUGE_VAL) {
      total = power == 2 ? std::sqrt(total) : std::pow(total, 1 / power);
    }
    out.Write(total, condensed ? out.Offset(0, 0, team.line - (row + 1) * (row + 2) / 2)
                               : out.Offset(matrix, row, column));
  };
  ForEachLine(job, points.first.stack.count() * points.rows * points.columns,
              DivideUp(points.depth, kTermsPerThread), measure);
}

void Run(const Job& job, const DistanceBackward& kind) {
  const Points points(job);
  const Matrices distances(job, job.step.inputs[2]), gradients(job, job.step.inputs[3]);
  const Matrices out(job, job.step.outputs[0]);
  const double power = kind.power;
  ForEach(
      job, job.step.outputs[0].shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t k = number % points.depth;
        const int64_t row = number / points.depth % points.rows;
        const int64_t matrix = number / points.depth / points.rows;
        WideSum total;
        for (int64_t column = 0; column < points.columns; ++column) {
          const double distance = distances.Get(matrix, row, column);
          if (distance == 0) continue;
          const double difference = points.Difference(matrix, row, column, k);
          double slope = difference / distance;
          if (power != 2) {
            const double size = power == 1         ? 1
                                : power < HUGE_VAL ? std::pow(std::fabs(slope), power - 1)
                                : std::fabs(difference) == distance ? 1
                                                                    : 0;
            slope = difference == 0 ? 0 : std::copysign(size, difference);
          }
          total = total + WideSum::Of(slope * gradients.Get(matrix, row, column));
        }
        out.Write(total.Value(), out.Offset(matrix, row, k));
      });
}

}  // namespace foothill::cuda
