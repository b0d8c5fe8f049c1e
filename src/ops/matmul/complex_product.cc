// A complex product is one real Matmul step, in which a dense row of complex numbers counts as a
// real row of twice the length. One factor is rearranged for that, whichever moves less data.

#include "ops/matmul/complex_product.h"

#include "ops/matmul/factors.h"
#include "plan/promotion.h"

namespace foothill {
namespace {

bool HasDenseRows(const View& view) {
  const int last = view.shape.rank - 1;
  return IsComplex(view) && (view.shape[last] == 1 || view.strides[last] == 1);
}

// For a view that has dense rows.
View AsRealRows(const View& view) {
  const int last = view.shape.rank - 1;
  View rows = RealPart(view);
  rows.shape.sizes[last] *= 2;
  rows.strides[last] = 1;
  return rows;
}

// The stack without the matrices that only repeat others.
View WithoutRepeats(View stack) {
  for (int axis = 0; axis < stack.shape.rank - 2; ++axis) {
    if (stack.strides[axis] == 0) stack.shape.sizes[axis] = 1;
  }
  return stack;
}

double CountOf(const View& view) { return static_cast<double>(view.shape.Count()); }

class ComplexProduct {
 public:
  ComplexProduct(PlanBuilder& plan, DType type, const View& out)
      : plan_(plan), type_(type), row_(out.shape.rank - 2), out_(out) {}

  // Each row of b is followed by i times that row, for the imaginary parts of a.
  Status AddWithRightDoubled(View a, const View& b) {
    View doubled;
    FOOTHILL_TRY(MakeRowsDense(&a));
    FOOTHILL_TRY(AddDoubled(b, type_, &doubled));
    const int64_t depth = b.shape[row_];
    FOOTHILL_TRY(AddConversion(plan_, b, doubled.Slice(row_, 0, depth, 2)));
    const View turned = doubled.Slice(row_, 1, depth, 2);
    ComplexProgram p({b, turned}, turned);
    FOOTHILL_TRY(p.Map(plan_, TimesI(p.Load(b))));

    View product = out_;
    if (!HasDenseRows(out_))
      FOOTHILL_TRY(plan_.AddTemporary(out_.name, type_, out_.shape, &product));
    Multiply(AsRealRows(a), AsRealRows(doubled), product);
    return HasDenseRows(out_) ? Status() : AddConversion(plan_, product, out_);
  }

  // The imaginary parts of a, which is complex, go below its real parts. The upper half of the
  // product plus i times the lower half is the result.
  Status AddWithLeftSplit(const View& a, View b) {
    View split;
    View halves;
    FOOTHILL_TRY(MakeRowsDense(&b));
    FOOTHILL_TRY(AddDoubled(a, PartTypeOf(type_), &split));
    FOOTHILL_TRY(AddDoubled(out_, type_, &halves));
    const int64_t rows = a.shape[row_];
    plan_.Add(Copy{}, {RealPart(a)}, {split.Narrow(row_, 0, rows)});
    plan_.Add(Copy{}, {ImaginaryPart(a)}, {split.Narrow(row_, rows, rows)});
    Multiply(split, AsRealRows(b), halves);

    ComplexProgram p({halves}, out_);
    const Complex upper = p.Load(halves.Narrow(row_, 0, rows));
    return p.Map(plan_, upper + TimesI(p.Load(halves.Narrow(row_, rows, rows))));
  }

 private:
  static Complex TimesI(const Complex& z) { return {-z.imaginary, z.real, z.part_type}; }

  Status MakeRowsDense(View* view) {
    if (HasDenseRows(*view)) return {};
    const View source = *view;
    FOOTHILL_TRY(plan_.AddTemporary(source.name, type_, source.shape, view));
    return AddConversion(plan_, source, *view);
  }

  // A temporary with twice the rows of `model`.
  Status AddDoubled(const View& model, DType dtype, View* doubled) {
    Shape shape = model.shape;
    shape.sizes[row_] *= 2;
    return plan_.AddTemporary(model.name, dtype, shape, doubled);
  }

  void Multiply(const View& a, const View& b, const View& product) {
    plan_.Add(Matmul{PartTypeOf(type_)},
              {BroadcastStack(a, product.shape), BroadcastStack(b, product.shape)},
              {AsRealRows(product)});
  }

  PlanBuilder& plan_;
  DType type_;
  int row_;  // the axis that counts rows
  const View& out_;
};

}  // namespace

Status AddComplexProduct(PlanBuilder& plan, const View& a, const View& b, const View& out) {
  if (a.Empty() || out.Empty()) {
    plan.Add(Fill{}, {}, {out});
    return {};
  }
  const View left = WithoutRepeats(a);
  const View right = WithoutRepeats(b);
  ComplexProduct product(plan, PromoteTypes(PromoteTypes(a.dtype, b.dtype), out.dtype), out);
  const auto copied = [](const View& view) { return HasDenseRows(view) ? 0 : CountOf(view); };
  const double doubling = 2 * CountOf(right) + copied(left) + copied(out);
  const double splitting = CountOf(left) + 2 * CountOf(out) + copied(right);
  return IsComplex(a) && splitting < doubling ? product.AddWithLeftSplit(left, right)
                                              : product.AddWithRightDoubled(left, right);
}

}  // namespace foothill
