#include <array>

#include "aclnnop/aclnn_cdist.h"
#include "aclnnop/aclnn_cdist_backward.h"
#include "aclnnop/aclnn_pdist.h"
#include "api/operator.h"
#include "plan/widest_argument_type.h"

namespace foothill::distance {
namespace {

// So few pairs of points would leave a Distance step's vectors mostly empty, so a Reduce takes
// them.
constexpr int64_t kFewPairs = 16;

Status CheckPower(double p) {
  return p >= 0 ? Status() : Invalid("p is ", p, "; expected 0 or more");
}

// The norms of a - b along the last axis.
Status AddNormsOfDifferences(PlanBuilder& plan, const View& a, const View& b, double power,
                             const View& out) {
  Program p(WidestArgumentType(plan));
  return plan.Reduce(Reduction::Norm(power), Axes::One(b.shape.rank - 1, false), p,
                     p.Load(a) - p.Load(b), out);
}

// The shape with these as its last two sizes.
Shape WithMatrix(Shape shape, int64_t rows, int64_t columns) {
  shape.sizes[shape.rank - 2] = rows;
  shape.sizes[shape.rank - 1] = columns;
  return shape;
}

int64_t PointsOf(const View& x) { return x.shape[x.shape.rank - 2]; }
int64_t CoordinatesOf(const View& x) { return x.shape[x.shape.rank - 1]; }

}  // namespace

FOOTHILL_OPERATOR(aclnnCdist, In(x1, kRealTypes), In(x2, kRealTypes), Real(p), Int(mode, 0, 2),
                  Out(out, kRealTypes)) {
  FOOTHILL_TRY(CheckPower(p));
  for (const View* x : {&x1, &x2}) FOOTHILL_TRY(CheckRank(*x, 2, kMaxRank));
  const int64_t n = PointsOf(x1), m = PointsOf(x2), depth = CoordinatesOf(x1);
  if (CoordinatesOf(x2) != depth) {
    return Invalid("x2 has shape ", x2.shape, "; expected a last size of ", depth, ", as x1 has");
  }
  std::array batches = {x1, x2};
  for (View& batch : batches) batch.shape = WithMatrix(batch.shape, 1, 1);
  Shape shape;
  if (!BroadcastShape(batches, &shape).ok()) {
    return Invalid("x2 has shape ", x2.shape,
                   "; expected leading axes that broadcast with those of ", x1.shape,
                   ", the shape of x1");
  }
  FOOTHILL_TRY(CheckShape(out, WithMatrix(shape, n, m), "an element for each pair of points"));
  if (out.Empty() || depth == 0) {
    plan.Add(Fill{}, {}, {out});
    return {};
  }
  const int rows = shape.rank - 2;
  const View a = x1.BroadcastTo(WithMatrix(shape, n, depth));
  const View b = x2.BroadcastTo(WithMatrix(shape, m, depth));
  if (n * m <= kFewPairs && shape.rank < kMaxRank) {
    return AddNormsOfDifferences(plan, a.Unsqueeze(rows + 1), b.Unsqueeze(rows), p, out);
  }
  // The step's vectors run along the rows of its output.
  if (m < kFewPairs && m < n) {
    plan.Add(Distance{p}, {b, a}, {out.Transpose(rows, rows + 1)});
  } else {
    plan.Add(Distance{p}, {a, b}, {out});
  }
  return {};
}

FOOTHILL_OPERATOR(aclnnPdist, In(self, kRealTypes), Real(p), Out(out, kRealTypes)) {
  FOOTHILL_TRY(CheckPower(p));
  FOOTHILL_TRY(CheckRank(self, 2, 2));
  const int64_t n = self.shape[0];
  if (n > INT32_MAX)
    return Invalid("self has shape ", self.shape, "; expected fewer than 2^31 rows");
  const int64_t pairs = n * (n - 1) / 2;
  FOOTHILL_TRY(CheckShape(out, Shape::Of({pairs}), "an element for each pair of rows of self"));
  if (self.Empty()) {
    plan.Add(Fill{}, {}, {out});
  } else if (pairs > kFewPairs) {
    plan.Add(Distance{p, true}, {self, self}, {out});
  } else {
    for (int64_t later = n - 1; later > 0; --later) {
      FOOTHILL_TRY(AddNormsOfDifferences(plan, self.At(0, n - later - 1),
                                         self.Narrow(0, n - later, later), p,
                                         out.Narrow(0, pairs - later * (later + 1) / 2, later)));
    }
  }
  return {};
}

FOOTHILL_OPERATOR(aclnnCdistBackward, In(grad, kRealTypes), In(x1, kRealTypes), In(x2, kRealTypes),
                  In(cdist, kRealTypes), Real(p), Out(gradX1, kRealTypes)) {
  FOOTHILL_TRY(CheckPower(p));
  FOOTHILL_TRY(CheckRank(x1, 2, kMaxRank));
  const int rank = x1.shape.rank;
  FOOTHILL_TRY(CheckRank(x2, rank, rank));
  FOOTHILL_TRY(CheckShape(x2, WithMatrix(x1.shape, PointsOf(x2), CoordinatesOf(x1)),
                          "the shape of x1 but for the number of points"));
  for (const View* view : {&grad, &cdist}) {
    FOOTHILL_TRY(CheckShape(*view, WithMatrix(x1.shape, PointsOf(x1), PointsOf(x2)),
                            "an element for each pair of points"));
  }
  FOOTHILL_TRY(CheckSameShape(gradX1, x1));
  if (p == 0 || x2.Empty()) {
    plan.Add(Fill{}, {}, {gradX1});
  } else {
    plan.Add(DistanceBackward{p}, {x1, x2, cdist, grad}, {gradX1});
  }
  return {};
}

}  // namespace foothill::distance
