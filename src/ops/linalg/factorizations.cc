#include <algorithm>

#include "aclnnop/aclnn_inverse.h"
#include "aclnnop/aclnn_linalg_cholesky.h"
#include "aclnnop/aclnn_linalg_qr.h"
#include "aclnnop/aclnn_slogdet.h"
#include "aclnnop/aclnn_svd.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"
#include "plan/complex.h"

namespace foothill {
namespace {

// The input of a factorisation, and the checks of its outputs.
struct MatrixStack {
  Status Check() const { return CheckRank(self, 2, kMaxRank); }
  Status CheckSquare() const {
    FOOTHILL_TRY(Check());
    return CheckShape(self, With(columns(), columns()), "since its matrices must be square");
  }

  int row_axis() const { return self.shape.rank - 2; }
  int64_t rows() const { return self.shape[row_axis()]; }
  int64_t columns() const { return self.shape[row_axis() + 1]; }
  int64_t diagonal() const { return std::min(rows(), columns()); }

  Shape With(int64_t height, int64_t width) const {
    Shape shape = self.shape;
    shape.sizes[row_axis()] = height;
    shape.sizes[row_axis() + 1] = width;
    return shape;
  }

  Status CheckOutput(const View& out, const Shape& shape, bool is_real = false) const {
    if (!out.Given())
      return Error(ACLNN_ERR_PARAM_NULLPTR, out.name, " is null; expected a tensor");
    if (!is_real) {
      FOOTHILL_TRY(CheckSameDType(out, self));
    } else if (out.dtype != PartTypeOf(self.dtype)) {
      return Invalid(out.name, " has dtype ", out.dtype, "; expected ", PartTypeOf(self.dtype),
                     ", since self has dtype ", self.dtype);
    }
    return CheckShape(out, shape, "which follows from the shape of self");
  }

  const View& self;
};

}  // namespace

FOOTHILL_CPU_OPERATOR(aclnnInverse, In(self, kInexactTypes), Out(out, kInexactTypes)) {
  const MatrixStack stack = {self};
  FOOTHILL_TRY(stack.CheckSquare());
  FOOTHILL_TRY(stack.CheckOutput(out, self.shape));
  plan.Add(Factorize{Factorize::Result::kInverse}, {self}, {out});
  return {};
}

// The transpose of the upper factor is the lower factor of the transpose.
FOOTHILL_CPU_OPERATOR(aclnnLinalgCholesky, In(self, kInexactTypes), Bool(upper),
                      Out(out, kInexactTypes)) {
  const MatrixStack stack = {self};
  FOOTHILL_TRY(stack.CheckSquare());
  FOOTHILL_TRY(stack.CheckOutput(out, self.shape));
  const auto lower = [&](const View& view) {
    return upper ? view.Transpose(stack.row_axis(), stack.row_axis() + 1) : view;
  };
  plan.Add(Factorize{Factorize::Result::kCholesky}, {lower(self)}, {lower(out)});
  return {};
}

FOOTHILL_CPU_OPERATOR(aclnnSlogdet, In(self, kInexactTypes), Out(sign, kInexactTypes),
                      Out(logAbsDet, kInexactTypes)) {
  const MatrixStack stack = {self};
  FOOTHILL_TRY(stack.CheckSquare());
  const int axis = stack.row_axis();
  const Shape leading = self.shape.Without(axis).Without(axis);
  FOOTHILL_TRY(stack.CheckOutput(sign, leading));
  // torch-npu gives both outputs the dtype of a complex input.
  FOOTHILL_TRY(stack.CheckOutput(logAbsDet, leading, !IsComplex(logAbsDet)));
  const auto as_matrices = [&](const View& view) { return view.Unsqueeze(axis).Unsqueeze(axis); };
  plan.Add(Factorize{Factorize::Result::kSlogdet}, {self},
           {as_matrices(sign), as_matrices(RealPart(logAbsDet))});
  if (IsComplex(logAbsDet)) plan.Add(Fill{}, {}, {ImaginaryPart(logAbsDet)});
  return {};
}

FOOTHILL_CPU_OPERATOR(aclnnLinalgQr, In(self, kInexactTypes), Int(mode, 0, 2),
                      Out(q, kInexactTypes, kOptional), Out(r, kInexactTypes)) {
  const MatrixStack stack = {self};
  FOOTHILL_TRY(stack.Check());
  const int64_t inner = mode == 1 ? stack.rows() : stack.diagonal();
  if (mode != 2) FOOTHILL_TRY(stack.CheckOutput(q, stack.With(stack.rows(), inner)));
  FOOTHILL_TRY(stack.CheckOutput(r, stack.With(inner, stack.columns())));
  plan.Add(Factorize{Factorize::Result::kQr}, {self}, {r, mode == 2 ? kAbsent : q});
  return {};
}

FOOTHILL_CPU_OPERATOR(aclnnSvd, In(self, kInexactTypes), Bool(fullMatrices), Bool(computeUv),
                      Out(s, kRealTypes), Out(u, kInexactTypes, kOptional),
                      Out(v, kInexactTypes, kOptional)) {
  const MatrixStack stack = {self};
  FOOTHILL_TRY(stack.Check());
  const int axis = stack.row_axis();
  FOOTHILL_TRY(stack.CheckOutput(s, stack.With(1, stack.diagonal()).Without(axis), true));
  const auto check_vectors = [&](const View& out, int64_t length) {
    return stack.CheckOutput(out, stack.With(length, fullMatrices ? length : stack.diagonal()));
  };
  if (computeUv) {
    FOOTHILL_TRY(check_vectors(u, stack.rows()));
    FOOTHILL_TRY(check_vectors(v, stack.columns()));
  }
  plan.Add(Factorize{Factorize::Result::kSvd}, {self},
           {s.Unsqueeze(axis), computeUv ? u : kAbsent, computeUv ? v : kAbsent});
  return {};
}

}  // namespace foothill
